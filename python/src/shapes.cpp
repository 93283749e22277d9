#include <nanobind/stl/pair.h>

#include "arguments.hpp"
#include "bindings.hpp"

namespace hone::python {
namespace {

std::int64_t size_from(nb::handle value) {
  const Py_ssize_t size = PyNumber_AsSsize_t(value.ptr(), PyExc_OverflowError);
  if (size == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    throw ArgumentError("a size must be an integer of 64 bits, but one is " +
                        nb::cast<std::string>(nb::repr(value)));
  }
  return size;
}

/// Of an integer, or of one to three.
Dim dim_from(nb::handle value) {
  if (PyTuple_Check(value.ptr()) == 0 && PyList_Check(value.ptr()) == 0) {
    return size_from(value);
  }
  const std::size_t count = nb::len(value);
  if (count < 1 || count > 3) {
    throw ArgumentError("a shape has one to three sizes, but this one has " +
                        std::to_string(count));
  }
  const auto at = [&](std::size_t i) { return i < count ? size_from(value[i]) : 1; };
  return {at(0), at(1), at(2)};
}

std::size_t count_from(nb::handle value) {
  const std::int64_t count = size_from(value);
  if (count < 0) {
    throw ArgumentError("a size cannot be negative, but one is " + std::to_string(count));
  }
  return static_cast<std::size_t>(count);
}

nb::object helper(const char* name) { return nb::module_::import_("hone._arrays").attr(name); }

Launch with_hints(Launch launch, const nb::args& arrays, bool are_ignored) {
  for (const nb::handle array : arrays) {
    const auto [address, bytes] =
        nb::cast<std::pair<unsigned long long, std::size_t>>(helper("extent_of")(array));
    const Span<void> memory = span(address, bytes);
    launch.shape = are_ignored ? launch.shape.ignores(memory) : launch.shape.uses(memory);
  }
  return launch;
}

Launch with_key(const Launch& launch, const nb::args& sizes) {
  if (sizes.size() > detail::max_keys) {
    throw ArgumentError("key() takes at most four sizes");
  }
  const auto at = [&](std::size_t i) { return i < sizes.size() ? count_from(sizes[i]) : 0; };
  return {launch.shape.key(at(0), at(1), at(2), at(3)), launch.stream};
}

}  // namespace

void bind_shapes(nb::module_& module) {
  nb::class_<Launch>(module, "Shape")
      .def("stream",
           [](const Launch& self, nb::handle stream) {
             const bool is_number = PyLong_CheckExact(stream.ptr()) != 0;
             return Launch{self.shape, is_number ? reinterpret_cast<Stream>(count_from(stream))
                                                 : as_stream(helper("handle_of")(stream))};
           })
      .def("shared_bytes",
           [](const Launch& self, nb::handle bytes) {
             return Launch{self.shape.shared_bytes(count_from(bytes)), self.stream};
           })
      .def("shared_bytes_per_thread",
           [](const Launch& self, nb::handle bytes) {
             return Launch{self.shape.shared_bytes_per_thread(count_from(bytes)), self.stream};
           })
      .def(
          "block_limits",
          [](const Launch& self, nb::handle fewest, nb::handle most) {
            return Launch{self.shape.block_limits(size_from(fewest), size_from(most)), self.stream};
          })
      .def("grid_stride",
           [](const Launch& self) {
             return Launch{self.shape.grid_stride(), self.stream};
           })
      .def("cooperative",
           [](const Launch& self) {
             return Launch{self.shape.cooperative(), self.stream};
           })
      .def("cluster",
           [](const Launch& self, nb::handle blocks) {
             return Launch{self.shape.cluster(dim_from(blocks)), self.stream};
           })
      .def("key", with_key)
      .def("uses", [](const Launch& self,
                      const nb::args& arrays) { return with_hints(self, arrays, false); })
      .def("ignores", [](const Launch& self, const nb::args& arrays) {
        return with_hints(self, arrays, true);
      });
  module.def("threads", [](const nb::args& sizes) {
    return Launch{threads(dim_from(sizes.size() == 1 ? sizes[0] : nb::handle(sizes)))};
  });
  module.def("grid", [](nb::handle blocks, nb::handle block) {
    return Launch{grid(dim_from(blocks), dim_from(block))};
  });
}

}  // namespace hone::python
