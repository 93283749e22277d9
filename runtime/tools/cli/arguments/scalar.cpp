#include "tools/cli/arguments/scalar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "support/text.hpp"

namespace hone::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "host and GPU must agree on byte order");

// A 16-bit IEEE format, which C++20 has no type for.
struct ShortFloat {
  int fraction_bits;
  int bias;

  [[nodiscard]] constexpr unsigned infinity() const { return (2U * bias + 1) << fraction_bits; }
};

constexpr unsigned sign_bit = 0x8000;

ShortFloat format_of(ScalarType type) {
  return type.kind == TypeKind::half ? ShortFloat{10, 15} : ShortFloat{7, 127};
}

std::uint16_t encode(ShortFloat format, Number value) {
  unsigned bits = format.infinity();
  if (std::isnan(value)) {
    bits |= 1U << (format.fraction_bits - 1);
  } else if (value == 0) {
    bits = 0;
  } else if (const int exponent = std::max(std::ilogb(value), 1 - format.bias);
             exponent <= format.bias) {
    // The leading 1 adds to the exponent field, which makes subnormals and carries come out right.
    const Number units = std::rint(std::ldexp(std::abs(value), format.fraction_bits - exponent));
    bits = ((exponent + format.bias - 1) << format.fraction_bits) + static_cast<unsigned>(units);
  }
  return static_cast<std::uint16_t>(std::signbit(value) ? bits | sign_bit : bits);
}

Number decode(ShortFloat format, unsigned bits) {
  const unsigned magnitude = bits & ~sign_bit;
  Number value = std::numeric_limits<Number>::quiet_NaN();
  if (magnitude == format.infinity()) {
    value = std::numeric_limits<Number>::infinity();
  } else if (magnitude < format.infinity()) {
    const int field = std::max(static_cast<int>(magnitude >> format.fraction_bits), 1);
    const Number units = magnitude - ((field - 1) << format.fraction_bits);
    value = std::ldexp(units, field - format.bias - format.fraction_bits);
  }
  return (bits & sign_bit) != 0 ? -value : value;
}

template <class T>
void put(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof value);
}

template <class T>
T get(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

int bit_count(ScalarType type) { return static_cast<int>(8 * type.size); }

}  // namespace

bool is_number(ScalarType type) {
  switch (type.kind) {
    case TypeKind::boolean:
      return type.size == 1;
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      return std::has_single_bit(type.size) && type.size <= 8;
    case TypeKind::floating:
      return type.size == 4 || type.size == 8;
    case TypeKind::half:
    case TypeKind::bfloat16:
      return type.size == 2;
    default:
      return false;
  }
}

bool is_real(ScalarType type) {
  return type.kind == TypeKind::floating || type.kind == TypeKind::half ||
         type.kind == TypeKind::bfloat16;
}

Number lowest(ScalarType type) {
  if (is_real(type)) {
    return -highest(type);
  }
  return type.kind == TypeKind::signed_integer ? -highest(type) - 1 : 0;
}

Number highest(ScalarType type) {
  switch (type.kind) {
    case TypeKind::boolean:
      return 1;
    case TypeKind::signed_integer:
      return UINT64_MAX >> (65 - bit_count(type));
    case TypeKind::unsigned_integer:
      return UINT64_MAX >> (64 - bit_count(type));
    case TypeKind::floating:
      return type == float32 ? std::numeric_limits<float>::max()
                             : std::numeric_limits<double>::max();
    default:
      return decode(format_of(type), format_of(type).infinity() - 1);
  }
}

bool holds(ScalarType type, Number value) {
  if (is_real(type)) {
    return std::isnan(value) || nearest(type, value) == value;
  }
  return value >= lowest(type) && value <= highest(type) && value == std::rint(value);
}

Number nearest(ScalarType type, Number value) {
  std::array<std::byte, sizeof(double)> bytes{};
  store(type, value, bytes.data());
  return load(type, bytes.data());
}

void store(ScalarType type, Number value, std::byte* to) {
  if (type == float32) {
    put(static_cast<float>(value), to);
  } else if (type == float64) {
    put(static_cast<double>(value), to);
  } else if (is_real(type)) {
    put(encode(format_of(type), value), to);
  } else {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(value));
    const std::uint64_t bits = value < 0 ? 0 - magnitude : magnitude;
    std::memcpy(to, &bits, type.size);
  }
}

Number load(ScalarType type, const std::byte* from) {
  if (type == float32) {
    return get<float>(from);
  }
  if (type == float64) {
    return get<double>(from);
  }
  if (is_real(type)) {
    return decode(format_of(type), get<std::uint16_t>(from));
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, type.size);
  if (type.kind == TypeKind::signed_integer) {
    const int unused = 64 - bit_count(type);
    return static_cast<std::int64_t>(bits << unused) >> unused;
  }
  return type.kind == TypeKind::boolean ? std::min<std::uint64_t>(bits, 1) : bits;
}

std::string to_text(Number value) {
  const bool is_integer = value == std::rint(value) && std::abs(value) < 1e20L;
  return significant(value, is_integer ? 20 : 9);
}

}  // namespace hone::cli
