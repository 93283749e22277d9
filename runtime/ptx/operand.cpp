#include "ptx/operand.hpp"

#include <charconv>

namespace hone::ptx {
namespace {

void add_names(const Operand& operand, std::vector<std::string_view>& names) {
  if (operand.kind == Operand::Kind::name && !operand.text.starts_with('.')) {
    names.push_back(std::string_view(operand.text).substr(0, operand.text.find('.')));
  }
  for (const Operand& part : operand.parts) {
    add_names(part, names);
  }
}

}  // namespace

std::vector<std::string_view> Operand::names() const {
  std::vector<std::string_view> found;
  add_names(*this, found);
  return found;
}

std::optional<std::int64_t> Operand::integer() const {
  if (kind != Kind::number) {
    return std::nullopt;
  }
  std::string_view digits = text;
  const bool is_negative = digits.starts_with('-');
  digits.remove_prefix(is_negative ? 1 : 0);
  digits.remove_suffix(digits.ends_with('U') ? 1 : 0);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0X")) {
    base = 16;
    digits.remove_prefix(2);
  } else if (digits.starts_with("0b") || digits.starts_with("0B")) {
    base = 2;
    digits.remove_prefix(2);
  }
  std::uint64_t bits = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), bits, base);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(is_negative ? 0 - bits : bits);
}

}  // namespace hone::ptx
