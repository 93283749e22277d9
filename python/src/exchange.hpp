#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "hone/argument.hpp"
#include "hone/stream.hpp"
#include "interpreter.hpp"

namespace hone::python {

/// DLPack's table of C functions, which reads a tensor with no call of Python. PyTorch has one.
struct Exchange {
  /// Null unless the value's type has one of major version 1.
  [[nodiscard]] static const Exchange* of(nb::handle value);

  /// Nothing for a tensor that DLPack cannot describe.
  [[nodiscard]] std::optional<nb::dlpack::dltensor> tensor(nb::handle value) const;
  [[nodiscard]] Stream stream(int device) const;

  // The layout is DLPack's.
  std::uint32_t major;
  std::uint32_t minor;
  void* older;
  void* allocate;
  void* to_managed;
  void* from_managed;
  int (*describe)(void* object, nb::dlpack::dltensor* tensor);
  int (*current_stream)(std::int32_t device_type, std::int32_t device, void** stream);
};

/// Nothing unless it lies on a GPU, has no gaps, and holds just the numbers that the kernel takes.
[[nodiscard]] std::optional<Argument> as_plain_array(const nb::dlpack::dltensor& tensor,
                                                     const Parameter& parameter);

/// The capsule of `__dlpack__` as (address, shape, strides, code, bits, device type, device,
/// is read-only, owner).
[[nodiscard]] nb::tuple open_capsule(nb::handle capsule);

}  // namespace hone::python
