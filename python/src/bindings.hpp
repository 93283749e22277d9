#pragma once

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "hone/hone.hpp"
#include "interpreter.hpp"

// The module hone._hone. Its Shape and its errors are public, and the package wraps the rest.
namespace hone::python {

/// No stream stands for the framework's current one, where a null one is the legacy stream.
struct Launch {
  Shape shape;
  std::optional<Stream> stream;
};

void bind_errors(nb::module_& module);
void bind_shapes(nb::module_& module);
void bind_service(nb::module_& module);
void bind_program(nb::module_& module);
void bind_memory(nb::module_& module);

/// Its JSON and its log line.
[[nodiscard]] nb::tuple to_python(const Report& report);

/// A list of what `convert` makes of each.
template <class Items, class Convert>
[[nodiscard]] nb::list listed(const Items& items, const Convert& convert) {
  nb::list list;
  for (const auto& item : items) {
    list.append(convert(item));
  }
  return list;
}

/// A message may quote a source or a path in any encoding.
[[nodiscard]] inline nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}

}  // namespace hone::python
