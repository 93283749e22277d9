#include "exchange.hpp"

#include <nanobind/stl/vector.h>

#include <algorithm>
#include <vector>

namespace hone::python {
namespace {

using nb::dlpack::dltensor;
using nb::dlpack::dtype_code;

TypeKind kind_of_numbers(nb::dlpack::dtype type) {
  switch (static_cast<dtype_code>(type.code)) {
    case dtype_code::Int:
      return TypeKind::signed_integer;
    case dtype_code::UInt:
      return TypeKind::unsigned_integer;
    case dtype_code::Float:
      return type.bits == 16 ? TypeKind::half : TypeKind::floating;
    case dtype_code::Bfloat:
      return TypeKind::bfloat16;
    case dtype_code::Bool:
      return TypeKind::boolean;
    default:
      return TypeKind::record;
  }
}

const Exchange* look_up_exchange(nb::handle type) {
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  constexpr const char* name = "dlpack_exchange_api";
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) {
    return nullptr;
  }
  const auto* const table = static_cast<const Exchange*>(PyCapsule_GetPointer(capsule.ptr(), name));
  return table->major == 1 && table->describe != nullptr ? table : nullptr;
}

}  // namespace

const Exchange* Exchange::of(nb::handle value) {
  using Known = std::pair<PyObject*, const Exchange*>;
  // The GIL guards it. Each type is kept alive, so that no other comes to have its address.
  static auto* const known = new std::vector<Known>;
  const nb::handle type = value.type();
  if (const auto found = std::ranges::find(*known, type.ptr(), &Known::first);
      found != known->end()) {
    return found->second;
  }
  const Exchange* const table = look_up_exchange(type);
  if (constexpr std::size_t most_types = 32; known->size() < most_types) {
    known->emplace_back(type.inc_ref().ptr(), table);
  }
  return table;
}

std::optional<dltensor> Exchange::tensor(nb::handle value) const {
  dltensor described;
  if (describe(value.ptr(), &described) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  return described;
}

Stream Exchange::stream(int device) const {
  void* handle = nullptr;
  if (current_stream(nb::device::cuda::value, device, &handle) != 0) {
    throw nb::python_error();
  }
  return static_cast<Stream>(handle);
}

std::optional<Argument> as_plain_array(const dltensor& tensor, const Parameter& parameter) {
  const ElementType type{kind_of_numbers(tensor.dtype), tensor.dtype.bits / 8U};
  if (tensor.device.device_type != nb::device::cuda::value || tensor.dtype.lanes != 1 ||
      tensor.data == nullptr || type != ElementType{parameter.scalar_kind, parameter.scalar_size} ||
      type.size != parameter.element_size) {
    return std::nullopt;
  }
  std::int64_t count = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; --axis) {
    if (tensor.strides != nullptr && tensor.shape[axis] != 1 && tensor.strides[axis] != count) {
      return std::nullopt;
    }
    count *= tensor.shape[axis];
  }
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset;
  return Argument::array(reinterpret_cast<void*>(address), type, static_cast<std::size_t>(count));
}

nb::tuple open_capsule(nb::handle capsule) {
  const auto open = []<class Array>(const Array& array, bool is_read_only) {
    const std::vector<std::int64_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    const std::vector<std::int64_t> strides(array.stride_ptr(), array.stride_ptr() + array.ndim());
    const nb::capsule owner(new Array(array),
                            [](void* kept) noexcept { delete static_cast<Array*>(kept); });
    return nb::make_tuple(reinterpret_cast<std::uintptr_t>(array.data()), shape, strides,
                          array.dtype().code, array.dtype().bits * array.dtype().lanes,
                          array.device_type(), array.device_id(), is_read_only, owner);
  };
  if (nb::ndarray<> writable; nb::try_cast(capsule, writable, false)) {
    return open(writable, false);
  }
  return open(nb::cast<nb::ndarray<nb::ro>>(capsule, false), true);
}

}  // namespace hone::python
