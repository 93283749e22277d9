#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "hone/export.hpp"
#include "hone/members.hpp"
#include "hone/type_kind.hpp"

namespace hone {

/// One parameter of a kernel, as the compiler saw it.
struct Parameter {
  /// Numbers or pointers of one type, side by side. Padding and unions are bytes of unknown kind.
  struct Part {
    std::size_t offset = 0;
    std::size_t count = 0;
    TypeKind kind = TypeKind::unknown;
    std::size_t size = 0;  ///< of each
  };

  std::string name;  ///< empty if the source gives none
  std::string type;  ///< such as "const float*"
  TypeKind kind = TypeKind::unknown;
  std::size_t size = 0;
  std::size_t element_size = 0;  ///< for a pointer, the size of what it points to, or 0
  /// For a pointer, the one kind of number that its elements are made of (floating for float4*),
  /// or unknown if there is no such kind.
  TypeKind scalar_kind = TypeKind::unknown;
  std::size_t scalar_size = 0;
  /// Of its value, or for a pointer, of one element.
  std::vector<Part> layout;
};

/// What an array holds, for code that learns it at run time: {TypeKind::floating, 4} is float, and
/// {TypeKind::record, 24} any struct of 24 bytes. The default stands for void.
struct ElementType {
  TypeKind kind = TypeKind::unknown;
  std::size_t size = 0;

  friend constexpr bool operator==(ElementType a, ElementType b) {
    return a.kind == b.kind && a.size == b.size;
  }
  friend constexpr bool operator!=(ElementType a, ElementType b) { return !(a == b); }
};

/// A number is named as in NumPy: "int32", "float16".
[[nodiscard]] HONE_API std::string to_string(ElementType type);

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
  /// It has a copy constructor, so its bytes may be only a recipe for the parameter's type.
  bool has_own_copy = false;
  std::uint8_t unused = 0;  // with no padding, two are compared as two words
  std::uint32_t size = 0;
  /// Tells apart the types of one kind and size. Null where there is no more to know.
  Marker marker = nullptr;

  friend bool operator==(const HostType& a, const HostType& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
  }
  friend bool operator!=(const HostType& a, const HostType& b) { return !(a == b); }
};

// Not with void_t, which nvcc resolves before the host compiler sees it.
template <class T, class = void>
struct IsComplete : std::false_type {};
template <class T>
struct IsComplete<T, std::enable_if_t<std::is_object_v<T> && sizeof(T) != 0>> : std::true_type {};

/// `Complete` is a parameter so that units which differ in it do not share a definition.
template <class T, bool Complete = IsComplete<T>::value>
constexpr HostType host_type() {
  using Plain = std::remove_cv_t<T>;
  constexpr TypeKind kind = kind_of<Plain>();
  HostType type;
  type.is_const = std::is_const_v<T>;
  if constexpr (Complete) {
    type.kind = kind;
    type.size = sizeof(T);
  }
  if constexpr (is_cuda_float<Plain>() || is_short_float(kind) || kind == TypeKind::pointer) {
    type.marker = &mark_whole<Plain>;
  } else if constexpr (Complete) {
    if constexpr (has_known_members<Plain>()) {
      type.marker = &Marking<Plain>::mark;
    }
  }
  return type;
}

/// Whether its bytes can stand for a `T` on the GPU. <<<>>> too copies the bytes of a class with a
/// copy constructor, such as an Eigen matrix. One with a destructor likely owns host memory.
template <class T>
inline constexpr bool is_plain_data =
    std::is_trivially_destructible_v<T> && !std::is_polymorphic_v<T>;

struct ArgumentData {
  HostType type;  // of raw bytes, only the size
  HostType element;
  std::uint64_t bits = 0;        // an integer, sign-extended, a device address or a 16-bit float
  double real = 0;               // a floating-point number
  const void* record = nullptr;  // a struct, which stays where the caller has it
  std::size_t extent = 0;        // in bytes, if has_extent
  bool has_extent = false;
  bool may_be_address = false;  // a CUdeviceptr or NULL, which are integers to the compiler
  Spelling spelling = nullptr;  // null where the type was given at run time
};

}  // namespace detail

/// One argument of a launch. Kernel::launch makes these itself; make your own where the arguments
/// are known only at run time. It refers to a struct and does not copy it.
class Argument {
 public:
  /// Fits no parameter. It fills an array until the real arguments are assigned.
  Argument() noexcept = default;

  // NOLINTBEGIN(google-explicit-constructor): anything that a kernel takes is an Argument.
  template <class T>
  Argument(const T& value) noexcept {
    static_assert(detail::is_plain_data<T>,
                  "a kernel argument must have no destructor and no virtual function");
    static_assert(!std::is_array_v<T>, "an array is host memory; pass a device pointer");
    constexpr detail::HostType type = detail::host_type<T>();
    data_.type = type;
    data_.spelling = &detail::spell<T>;
    if constexpr (!std::is_trivially_copyable_v<T>) {
      data_.type.has_own_copy = type.marker == nullptr;
    }
    if constexpr (std::is_pointer_v<T>) {
      constexpr detail::HostType element = detail::host_type<std::remove_pointer_t<T>>();
      data_.type.marker = nullptr;  // the element says it all
      data_.element = element;
      data_.bits = reinterpret_cast<std::uintptr_t>(value);
    } else if constexpr (detail::is_short_float(type.kind) && sizeof(T) == 2) {
      std::memcpy(&data_.bits, &value, sizeof value);
    } else if constexpr (std::is_null_pointer_v<T>) {
      data_.type.kind = TypeKind::pointer;
    } else if constexpr (std::is_floating_point_v<T>) {
      data_.real = static_cast<double>(value);
    } else if constexpr (sizeof(T) > sizeof data_.bits) {
      data_.type.kind = TypeKind::record;  // a 128-bit integer goes whole, as a struct does
      data_.record = &value;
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

  /// The bytes that the kernel is to get, as cuLaunchKernel takes them. They fit any parameter of
  /// that size, and are not converted. Up to 8 are copied; more are referred to, as a struct is.
  [[nodiscard]] static Argument bytes(const void* value, std::size_t size) noexcept {
    Argument made;
    if (value == nullptr) {
      return made;
    }
    made.data_.type.size = static_cast<std::uint32_t>(size < UINT32_MAX ? size : UINT32_MAX);
    if (size > sizeof made.data_.bits) {
      made.data_.record = value;
    } else if (size != 0) {
      std::memcpy(&made.data_.bits, value, size);
    }
    return made;
  }

  /// As span() of `count` elements of that type. Throws ArgumentError if there is no such type, or
  /// the array would not fit the address space.
  [[nodiscard]] HONE_API static Argument array(void* address, ElementType type, std::size_t count);
  /// The same for an array that only a pointer to const may take.
  [[nodiscard]] HONE_API static Argument array(const void* address, ElementType type,
                                               std::size_t count);

  [[nodiscard]] const detail::ArgumentData& data() const noexcept { return data_; }

 private:
  detail::ArgumentData data_;
};

/// Stands for all the arguments of a launch. It refers to them, wherever the caller keeps them.
class ArgumentList {
 public:
  constexpr ArgumentList(const Argument* first, std::size_t count) noexcept
      : first_(first), count_(count) {}

  [[nodiscard]] constexpr const Argument* data() const noexcept { return first_; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return count_; }

 private:
  const Argument* first_;
  std::size_t count_;
};

}  // namespace hone
