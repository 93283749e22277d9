#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/argument.hpp"
#include "hone/stream.hpp"
#include "interpreter.hpp"

namespace hone::python {

/// How one kernel takes Python's values. The usual ones are read here, and the rest by the Python
/// object `converter`, which also words every refusal.
struct Takes {
  std::vector<Parameter> parameters;
  nb::object converter;
  nb::list fits;  ///< the converter's
};

/// The arguments of one launch, with its stream and its device. Needs the GIL at both ends.
class Arguments {
 public:
  /// With no stream, it takes the current one of the first array's framework.
  Arguments(const Takes& takes, const nb::tuple& values, std::optional<Stream> stream);

  [[nodiscard]] ArgumentList list() const { return {list_.data(), list_.size()}; }
  [[nodiscard]] Stream stream() const { return *stream_; }
  /// For a launch that turns out to go to another stream. It needs no GIL.
  void make_ready_for(Stream other) const;

 private:
  [[nodiscard]] Argument convert(std::size_t index, nb::handle value);
  [[nodiscard]] Argument convert_array(std::size_t index, nb::handle value);
  /// Nothing unless it is like one that has fitted before.
  [[nodiscard]] std::optional<Argument> as_known_cupy_array(std::size_t index, nb::handle value);
  void note_device(std::size_t index, int device);

  const Takes& takes_;
  std::optional<Stream> stream_;
  int device_ = -1;
  bool needs_stream_ = false;  ///< an array is ready only in its order
  std::vector<Argument> list_;
  std::vector<nb::object> kept_;  ///< what the list refers to
};

[[nodiscard]] inline Stream as_stream(nb::handle address) {
  return reinterpret_cast<Stream>(nb::cast<std::uintptr_t>(address));
}

}  // namespace hone::python
