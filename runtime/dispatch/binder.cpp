#include "dispatch/binder.hpp"

#include <bit>
#include <cmath>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using detail::ArgumentData;
using detail::HostType;

bool is_number(TypeKind kind) { return kind >= TypeKind::boolean && kind <= TypeKind::floating; }
bool is_short_float(TypeKind kind) { return kind == TypeKind::half || kind == TypeKind::bfloat16; }

/// Kinds and sizes are compared, not names: the host may well declare a struct for itself.
bool pointer_fits(const HostType& given, const HostType& wanted) {
  if (given.is_const && !wanted.is_const) {
    return false;
  }
  if (given.kind == TypeKind::unknown || wanted.kind == TypeKind::unknown) {
    return true;
  }
  return given.size == wanted.size &&
         (given.kind == wanted.kind || (is_integer(given.kind) && is_integer(wanted.kind)) ||
          (is_short_float(wanted.kind) && given.kind != TypeKind::signed_integer));
}

template <class Real>
Real real_of(const ArgumentData& number) {
  if (number.type.kind == TypeKind::floating) {
    return static_cast<Real>(number.real);
  }
  return number.type.kind == TypeKind::signed_integer
             ? static_cast<Real>(static_cast<std::int64_t>(number.bits))
             : static_cast<Real>(number.bits);
}

/// Rounds to nearest, in a 16-bit format with this many bits of fraction.
std::uint64_t short_float(double value, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const std::uint64_t infinity = 0x7fffU >> fraction_bits << fraction_bits;
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) {
    return std::isnan(value) ? 0x7fff : sign | infinity;
  }
  const int exponent = std::max(value == 0 ? -bias : std::ilogb(value), 1 - bias);
  const auto significand = static_cast<std::uint64_t>(
      std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent)));
  return sign |
         std::min(infinity,
                  (static_cast<std::uint64_t>(exponent + bias - 1) << fraction_bits) + significand);
}

/// A narrower value lies in the low bytes, which a little-endian host passes first.
bool convert_number(const ArgumentData& number, const HostType& wanted, std::uint64_t& value) {
  switch (wanted.kind) {
    case TypeKind::boolean:
      value = real_of<double>(number) != 0 ? 1 : 0;
      return true;
    case TypeKind::floating:
      value = wanted.size == 4 ? std::bit_cast<std::uint32_t>(real_of<float>(number))
                               : std::bit_cast<std::uint64_t>(real_of<double>(number));
      return true;
    case TypeKind::half:
    case TypeKind::bfloat16:
      value = short_float(real_of<double>(number), wanted.kind == TypeKind::half ? 10 : 7);
      return true;
    case TypeKind::pointer:
      value = number.bits;
      return number.may_be_address;
    case TypeKind::signed_integer:
    case TypeKind::unsigned_integer:
      break;
    default:
      return false;
  }
  if (wanted.size > sizeof value) {
    return false;
  }
  value = number.bits;
  if (number.type.kind != TypeKind::floating) {
    return true;
  }
  // C++ leaves the result undefined where the whole part does not fit.
  const bool is_signed = wanted.kind == TypeKind::signed_integer;
  const double limit = std::ldexp(1.0, static_cast<int>(8 * wanted.size) - (is_signed ? 1 : 0));
  const double whole = std::trunc(number.real);
  if (!(whole >= (is_signed ? -limit : 0) && whole < limit)) {
    return false;
  }
  value = is_signed ? static_cast<std::int64_t>(whole) : static_cast<std::uint64_t>(whole);
  return true;
}

std::string type_name(const ArgumentData& argument) {
  const std::string_view text = argument.spelling();
  const std::size_t start = text.find("T = ") + 4;
  return std::string(text.substr(start, text.rfind(']') - start));
}

}  // namespace

Binder::Binder(const std::string& kernel, const Signature& signature)
    : parameters_(signature.public_parameters()), signature_text_(signature.text(kernel)) {
  for (const Named& parameter : signature.parameters) {
    const Type& type = signature.types.at(parameter.type);
    const Type& target = signature.types.at(type.target);
    rules_.push_back(
        {{type.kind, false, static_cast<std::uint32_t>(type.size)},
         {target.kind, type.target_is_const, static_cast<std::uint32_t>(target.size)}});
  }
}

void Binder::bind(std::span<const Argument> arguments, BoundArguments& bound) const {
  if (arguments.size() != rules_.size()) {
    throw ArgumentError(cat(signature_text_, ": the launch has ",
                            counted(arguments.size(), "argument"), ", but the kernel takes ",
                            rules_.size()));
  }
  std::uint64_t* const values = bound.values();
  void** const pointers = bound.pointers();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ArgumentData& argument = arguments[i].data();
    const Rule& rule = rules_[i];
    pointers[i] = &values[i];
    bool fits = false;
    if (argument.type.kind == TypeKind::pointer) {
      values[i] = argument.bits;
      fits = rule.type.kind == TypeKind::pointer && pointer_fits(argument.element, rule.element);
    } else if (is_integer(argument.type.kind) && is_integer(rule.type.kind)) {
      values[i] = argument.bits;
      fits = rule.type.size <= sizeof values[i];
    } else if (is_number(argument.type.kind)) {
      fits = convert_number(argument, rule.type, values[i]);
    } else {
      pointers[i] = const_cast<void*>(argument.record);
      fits = (rule.type.kind == TypeKind::record || is_short_float(rule.type.kind)) &&
             argument.type.size == rule.type.size;
    }
    if (!fits) {
      refuse(i, argument);
    }
  }
}

void Binder::refuse(std::size_t index, const ArgumentData& argument) const {
  const Parameter& parameter = parameters_[index];
  std::string given = type_name(argument);
  std::string wanted = parameter.type;
  const auto add_sizes = [&](std::size_t given_size, std::size_t wanted_size) {
    given += cat(" (", counted(given_size, "byte"), ')');
    wanted += cat(" (", counted(wanted_size, "byte"), ')');
  };
  const HostType& element = rules_[index].element;
  if (argument.type.kind == TypeKind::record && parameter.kind == TypeKind::record) {
    add_sizes(argument.type.size, parameter.size);
  } else if (argument.element.kind == TypeKind::record && element.kind == TypeKind::record &&
             argument.element.size != element.size) {
    add_sizes(argument.element.size, element.size);
  } else if (argument.type.kind == TypeKind::floating && is_integer(parameter.kind)) {
    given = scientific(argument.real);
  }
  throw ArgumentError(cat(signature_text_, ": argument ", index + 1, " is ", given,
                          ", but the kernel takes ", wanted));
}

}  // namespace hone
