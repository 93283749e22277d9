#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace hone {

enum class TypeKind : std::uint8_t {
  unknown,  ///< void, or a type that is only declared
  boolean,
  signed_integer,
  unsigned_integer,
  floating,  ///< float or double
  half,
  bfloat16,
  pointer,
  record,  ///< struct, class, union or array
};

/// One parameter of a kernel, as the compiler saw it.
struct Parameter {
  std::string name;  ///< empty if the source gives none
  std::string type;  ///< such as "const float*"
  TypeKind kind = TypeKind::unknown;
  std::size_t size = 0;
  std::size_t element_size = 0;  ///< for a pointer, the size of what it points to, or 0
  /// For a pointer, the one kind of number that its elements are made of (floating for float4*),
  /// or unknown if there is no such kind.
  TypeKind scalar_kind = TypeKind::unknown;
  std::size_t scalar_size = 0;
};

/// A device pointer with its true extent.
template <class T>
struct Span {
  T* data = nullptr;
  std::size_t bytes = 0;
};

/// Says that the kernel reaches just `count` elements through `data`, so that tuning copies those
/// and not the whole pool that they lie in. For void, `count` is in bytes.
template <class T>
[[nodiscard]] constexpr Span<T> span(T* data, std::size_t count) noexcept {
  if constexpr (std::is_void_v<T>) {
    return {data, count};
  } else {
    return {data, count * sizeof(T)};
  }
}

/// The same for a CUdeviceptr.
[[nodiscard]] inline Span<void> span(unsigned long long address, std::size_t bytes) noexcept {
  return {reinterpret_cast<void*>(address), bytes};  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
class Buffer;

namespace detail {

struct HostType {
  TypeKind kind = TypeKind::unknown;
  bool is_const = false;
  std::uint32_t size = 0;
};

template <class T, class = void>
struct IsComplete : std::false_type {};
template <class T>
struct IsComplete<T, std::enable_if_t<std::is_object_v<T>, std::void_t<decltype(sizeof(T))>>>
    : std::true_type {};

template <class T>
constexpr TypeKind kind_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return TypeKind::boolean;
  } else if constexpr (std::is_enum_v<T>) {
    return kind_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_integral_v<T>) {
    return std::is_signed_v<T> ? TypeKind::signed_integer : TypeKind::unsigned_integer;
  } else if constexpr (std::is_floating_point_v<T>) {
    return TypeKind::floating;
  } else {
    return std::is_pointer_v<T> ? TypeKind::pointer : TypeKind::record;
  }
}

template <class T>
constexpr HostType host_type() {
  if constexpr (IsComplete<T>::value) {
    return {kind_of<std::remove_cv_t<T>>(), std::is_const_v<T>, sizeof(T)};
  } else {
    return {TypeKind::unknown, std::is_const_v<T>, 0};
  }
}

// The compiler's own text, which holds "T = ..."; it is taken apart only to word an error.
template <class T>
const char* spell() noexcept {
  return __PRETTY_FUNCTION__;
}

struct ArgumentData {
  HostType type;
  HostType element;
  std::uint64_t bits = 0;        // an integer, sign-extended, or a device address
  double real = 0;               // a floating-point number
  const void* record = nullptr;  // a struct, which stays where the caller has it
  std::size_t extent = 0;        // in bytes, if has_extent
  bool has_extent = false;
  bool may_be_address = false;  // a CUdeviceptr or NULL, which are integers to the compiler
  const char* (*spelling)() noexcept = nullptr;
};

}  // namespace detail

/// One argument of a launch. Kernel::launch makes these itself; make your own where the arguments
/// are known only at run time. It refers to a struct and does not copy it.
class Argument {
 public:
  // NOLINTBEGIN(google-explicit-constructor): anything that a kernel takes is an Argument.
  template <class T>
  Argument(const T& value) noexcept {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel argument must be trivially copyable");
    static_assert(!std::is_array_v<T>, "an array is host memory; pass a device pointer");
    data_.type = detail::host_type<T>();
    data_.spelling = &detail::spell<T>;
    if constexpr (std::is_pointer_v<T>) {
      data_.element = detail::host_type<std::remove_pointer_t<T>>();
      data_.bits = reinterpret_cast<std::uintptr_t>(value);
    } else if constexpr (std::is_null_pointer_v<T>) {
      data_.type.kind = TypeKind::pointer;
    } else if constexpr (std::is_floating_point_v<T>) {
      data_.real = static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      data_.bits = static_cast<std::uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse)
      data_.may_be_address =
          std::is_same_v<T, unsigned long long> || (std::is_same_v<T, long> && data_.bits == 0);
    } else {
      data_.record = &value;
    }
  }

  template <class T>
  Argument(const Span<T>& memory) noexcept : Argument(memory.data) {
    data_.extent = memory.bytes;
    data_.has_extent = true;
  }

  template <class T>
  Argument(const Buffer<T>& buffer) noexcept : Argument(buffer.data()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const detail::ArgumentData& data() const noexcept { return data_; }

 private:
  detail::ArgumentData data_;
};

}  // namespace hone
