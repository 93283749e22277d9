#include "hone/argument.hpp"

#include <bit>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

bool is_possible(ElementType type) {
  switch (type.kind) {
    case TypeKind::unknown:
      return type.size == 0;
    case TypeKind::boolean:
      return type.size == 1;
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      return std::has_single_bit(type.size) && type.size <= 16;
    case TypeKind::floating:
      return type.size == 4 || type.size == 8;
    case TypeKind::half:
    case TypeKind::bfloat16:
      return type.size == 2;
    case TypeKind::pointer:
      return type.size == sizeof(void*);
    case TypeKind::record:
      return type.size != 0 && type.size <= UINT32_MAX;
  }
  return false;
}

/// As mark_whole() of CUDA's type, which the library is built without.
template <TypeKind Kind>
void mark_short_float(detail::Marks& marks) {
  const detail::Spelling spelling = []() noexcept -> const char* {
    return Kind == TypeKind::half ? "T = __half]" : "T = __nv_bfloat16]";
  };
  *marks.next++ = {{Kind, 2, spelling}, {}};
  marks.value->bytes[0] = 1;
}

detail::Marker marker_of(TypeKind kind) {
  if (kind == TypeKind::half) {
    return &mark_short_float<TypeKind::half>;
  }
  return kind == TypeKind::bfloat16 ? &mark_short_float<TypeKind::bfloat16> : nullptr;
}

}  // namespace

std::string to_string(ElementType type) {
  const std::size_t bits = 8 * type.size;
  switch (type.kind) {
    case TypeKind::boolean:
      return "bool";
    case TypeKind::signed_integer:
      return cat("int", bits);
    case TypeKind::unsigned_integer:
      return cat("uint", bits);
    case TypeKind::floating:
    case TypeKind::half:
      return cat("float", bits);
    case TypeKind::bfloat16:
      return cat("bfloat", bits);
    case TypeKind::pointer:
      return "void*";
    case TypeKind::record:
      return cat("struct (", counted(type.size, "byte"), ')');
    default:
      return "void";
  }
}

[[gnu::hot]] Argument Argument::array(void* address, ElementType type, std::size_t count) {
  if (!is_possible(type)) {
    throw ArgumentError(cat("an array's elements are given ", counted(type.size, "byte"),
                            " each, but no type of their kind has that size"));
  }
  Argument made;
  detail::ArgumentData& data = made.data_;
  data.type = {.kind = TypeKind::pointer, .size = sizeof address};
  data.element = {.kind = type.kind,
                  .size = static_cast<std::uint32_t>(type.size),
                  .marker = marker_of(type.kind)};
  data.bits = reinterpret_cast<std::uintptr_t>(address);
  data.has_extent = true;
  if (__builtin_mul_overflow(count, type.size == 0 ? 1 : type.size, &data.extent) ||
      data.extent > UINT64_MAX - data.bits) {
    throw ArgumentError(cat("no array can hold ", count, " elements of ", to_string(type)));
  }
  return made;
}

[[gnu::hot]] Argument Argument::array(const void* address, ElementType type, std::size_t count) {
  Argument made = array(const_cast<void*>(address), type, count);
  made.data_.element.is_const = true;
  return made;
}

}  // namespace hone
