#include "dispatch/binder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dispatch/clash.hpp"
#include "dispatch/small_float.hpp"
#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using detail::ArgumentData;
using detail::HostType;
using detail::is_short_float;
using detail::Marker;

bool is_number(TypeKind kind) { return kind >= TypeKind::boolean && kind <= TypeKind::floating; }
bool is_struct(TypeKind kind) { return kind == TypeKind::record || is_short_float(kind); }
bool is_wide_integer(const HostType& type) { return is_integer(type.kind) && type.size > 8; }
bool are_raw_bytes(const ArgumentData& argument) { return argument.type.kind == TypeKind::unknown; }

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

/// Every value of either format is a float.
ArgumentData widened(const ArgumentData& short_number) {
  const auto bits = static_cast<std::uint32_t>(short_number.bits);
  ArgumentData number{.type = detail::host_type<double>()};
  if (short_number.type.kind == TypeKind::bfloat16) {
    number.real = std::bit_cast<float>(bits << 16U);
    return number;
  }
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const std::uint32_t fraction = bits & 0x3ffU;
  const double magnitude = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                           : exponent == 0 ? std::ldexp(fraction, -24)
                                           : std::ldexp(fraction + 0x400, exponent - 25);
  number.real = (bits & 0x8000U) != 0 ? -magnitude : magnitude;
  return number;
}

std::string type_text(const ArgumentData& argument) {
  if (argument.spelling != nullptr) {
    return std::string(detail::name_in(argument.spelling()));
  }
  if (argument.type.kind != TypeKind::pointer) {
    return counted(argument.type.size, "raw byte");
  }
  const HostType& element = argument.element;
  return cat(element.is_const ? "a read-only" : "an", " array of ",
             to_string(ElementType{element.kind, element.size}));
}

/// By value or by pointer.
bool holds_small_floats(const ArgumentData& argument) {
  if (argument.spelling == nullptr) {
    return is_short_float(argument.element.kind);
  }
  std::string_view name = detail::name_in(argument.spelling());
  name.remove_prefix(name.starts_with("const ") ? 6 : 0);
  return small_float(name.substr(0, name.find_first_of(" *"))).has_value();
}

/// Of one of CUDA's small floats, the name tells what the compiler may have left out.
HostType as_host_type(const Type& type, bool is_const) {
  HostType host{
      .kind = type.kind, .is_const = is_const, .size = static_cast<std::uint32_t>(type.size)};
  if (const auto format = small_float(type.name); format && type.kind == TypeKind::unknown) {
    host.kind = TypeKind::record;
    host.size = format->size;
  }
  return host;
}

}  // namespace

std::string wrong_count(const std::string& signature, std::size_t given, std::size_t wanted) {
  return cat(signature, ": the launch has ", counted(given, "argument"), ", but the kernel takes ",
             wanted);
}

Binder::Binder(const std::string& kernel, const Signature& signature)
    : types_(signature.types),
      rules_(signature.parameters.size()),
      parameters_(signature.public_parameters()),
      signature_text_(signature.text(kernel)) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const TypeId id = signature.parameters[i].type;
    const Type& type = types_.at(id);
    const Type& target = types_.at(type.target);
    Rule& rule = rules_[i];
    rule.type = as_host_type(type, false);
    rule.element = as_host_type(target, type.target_is_const);
    rule.compared = type.kind == TypeKind::pointer ? type.target : id;
    rule.is_reference = type.name.ends_with('&');
    rule.takes_bits = small_float(target.name).has_value();
  }
}

/// Kinds and sizes are compared, not names: the host may well declare a struct for itself.
bool Binder::pointer_fits(const HostType& given, const Rule& rule) {
  const HostType& wanted = rule.element;
  if (given.is_const && !wanted.is_const) {
    return false;
  }
  if (given.kind == TypeKind::unknown || wanted.kind == TypeKind::unknown) {
    return true;
  }
  return given.size == wanted.size &&
         (given.kind == wanted.kind || (is_integer(given.kind) && is_integer(wanted.kind)) ||
          (is_struct(given.kind) && is_struct(wanted.kind)) ||
          (rule.takes_bits && given.kind == TypeKind::unsigned_integer));
}

bool Binder::members_agree(const HostType& given, const Rule& rule) const {
  const auto holds = [](Marker wanted) {
    return [wanted](const auto& place) { return place.load(std::memory_order_relaxed) == wanted; };
  };
  if (given.marker == nullptr || std::ranges::any_of(rule.agreed, holds(given.marker))) {
    return true;
  }
  if (find_clash(given, types_, rule.compared)) {
    return false;
  }
  // A type that loses its place, to another thread or to a ninth type, is only compared again.
  std::find_if(rule.agreed.begin(), rule.agreed.end() - 1, holds(nullptr))
      ->store(given.marker, std::memory_order_relaxed);
  return true;
}

void Binder::bind(std::span<const Argument> arguments, BoundArguments& bound) const {
  if (arguments.size() != rules_.size()) {
    throw ArgumentError(wrong_count(signature_text_, arguments.size(), rules_.size()));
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
      fits = rule.type.kind == TypeKind::pointer && pointer_fits(argument.element, rule) &&
             members_agree(argument.element, rule);
    } else if (is_integer(argument.type.kind) && is_integer(rule.type.kind)) {
      values[i] = argument.bits;
      fits = rule.type.size <= sizeof values[i];
    } else if (is_number(argument.type.kind)) {
      fits = convert_number(argument, rule.type, values[i]);
    } else if (is_short_float(argument.type.kind) && is_number(rule.type.kind)) {
      fits = convert_number(widened(argument), rule.type, values[i]);
    } else {
      values[i] = argument.bits;
      pointers[i] = argument.record != nullptr ? const_cast<void*>(argument.record) : &values[i];
      fits = argument.type.size == rule.type.size &&
             (are_raw_bytes(argument) ? argument.type.size != 0
              : is_struct(rule.type.kind)
                  ? members_agree(argument.type, rule)
                  : is_wide_integer(rule.type) && argument.type.marker == nullptr);
    }
    if (!fits) {
      refuse(i, argument);
    }
  }
}

std::string Binder::advice(const ArgumentData& argument, const Rule& rule) const {
  const bool is_pointer = argument.type.kind == TypeKind::pointer;
  if (!is_pointer && !are_raw_bytes(argument) && rule.is_reference) {
    return "; pass the address of such a value in the GPU's memory";
  }
  if (are_raw_bytes(argument) || is_pointer != (rule.type.kind == TypeKind::pointer)) {
    return {};
  }
  const HostType& given = is_pointer ? argument.element : argument.type;
  const HostType& wanted = is_pointer ? rule.element : rule.type;
  const std::string& name = types_[rule.compared].name;
  if (is_pointer && given.is_const && !wanted.is_const) {
    return {};
  }
  if (small_float(name) || holds_small_floats(argument)) {
    return cat("; convert the ", is_pointer ? "elements" : "value", " to ", name,
               ", or change the kernel's parameter");
  }
  if (!is_pointer && is_number(given.kind) && wanted.kind == TypeKind::record) {
    return "; make a value of that type and pass it";
  }
  const auto clash =
      given.marker != nullptr && given.kind == wanted.kind && given.size == wanted.size
          ? find_clash(given, types_, rule.compared)
          : std::nullopt;
  if (!clash) {
    return {};
  }
  return cat(": at byte ", clash->offset, " the host has ", clash->given, " and the kernel ",
             clash->wanted, "; declare it with the kernel's types, in the kernel's order");
}

void Binder::refuse(std::size_t index, const ArgumentData& argument) const {
  const Parameter& parameter = parameters_[index];
  std::string given = type_text(argument);
  std::string wanted = parameter.type;
  const auto add_sizes = [&](std::size_t given_size, std::size_t wanted_size) {
    given += argument.spelling != nullptr ? cat(" (", counted(given_size, "byte"), ')') : "";
    wanted += cat(" (", counted(wanted_size, "byte"), ')');
  };
  const HostType& element = rules_[index].element;
  if (are_raw_bytes(argument) ||
      (argument.type.kind == TypeKind::record && parameter.kind == TypeKind::record)) {
    add_sizes(argument.type.size, rules_[index].type.size);
  } else if (argument.element.kind == TypeKind::record && element.kind == TypeKind::record &&
             argument.element.size != element.size) {
    add_sizes(argument.element.size, element.size);
  } else if (argument.type.kind == TypeKind::floating && is_integer(parameter.kind)) {
    given = scientific(argument.real);
  }
  throw ArgumentError(cat(signature_text_, ": argument ", index + 1, " is ", given,
                          ", but the kernel takes ", wanted, advice(argument, rules_[index])));
}

}  // namespace hone
