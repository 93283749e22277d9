#include "ptx/module.hpp"

#include <utility>

#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// Of a type such as ".b32" or ".f16x2", and 0 for any other qualifier.
std::uint64_t bytes_of_type(std::string_view qualifier) {
  const std::size_t digits = std::min(qualifier.find_first_of("123456789"), qualifier.size());
  if (!is_one_of(qualifier.substr(0, digits), {".b", ".s", ".u", ".f", ".bf"})) {
    return 0;
  }
  const auto factors = split(qualifier.substr(digits), 'x');
  const auto bits = static_cast<std::uint64_t>(parse_integer(factors.front()).value_or(0));
  return bits / 8 * factors.size();
}

}  // namespace

const Directive* find_directive(const std::vector<Directive>& directives, std::string_view name) {
  const auto found = std::ranges::find(directives, name, &Directive::name);
  return found == directives.end() ? nullptr : &*found;
}

std::uint64_t Declaration::size() const {
  std::uint64_t bytes = 0;
  for (const Directive& qualifier : qualifiers) {
    bytes = std::max(bytes, bytes_of_type(qualifier.name));
  }
  bytes *= has(".v2") ? 2 : has(".v4") ? 4 : 1;
  for (const Operand& dimension : dimensions) {
    if (dimension.parts.empty()) {
      bytes *= initializer ? initializer->parts.size() : 0;
    } else {
      bytes *= dimension.parts.front().integer().value_or(0);
    }
  }
  return bytes;
}

std::vector<std::uint64_t> Prototype::parameter_sizes() const {
  std::vector<std::uint64_t> sizes(parameters.size());
  std::ranges::transform(parameters, sizes.begin(), &Declaration::size);
  return sizes;
}

std::vector<std::int64_t> Prototype::numbers_of(std::string_view directive) const {
  std::vector<std::int64_t> numbers;
  if (const Directive* found = find_directive(directives, directive)) {
    for (const Operand& argument : found->arguments) {
      numbers.push_back(std::max<std::int64_t>(argument.integer().value_or(0), 0));
    }
  }
  return numbers;
}

std::optional<Dim> Prototype::required_block() const {
  std::vector<std::int64_t> sizes = numbers_of(".reqntid");
  if (sizes.empty()) {
    return std::nullopt;
  }
  sizes.resize(3, 1);
  return Dim(sizes[0], sizes[1], sizes[2]);
}

std::int64_t Prototype::product_of(std::string_view directive) const {
  const auto numbers = numbers_of(directive);
  std::int64_t product = numbers.empty() ? 0 : 1;
  for (const std::int64_t number : numbers) {
    if (__builtin_mul_overflow(product, number, &product)) {
      return INT64_MAX;
    }
  }
  return product;
}

bool Instruction::has(std::string_view modifier) const {
  for (std::size_t at = opcode.find('.'); at != std::string::npos; at = opcode.find('.', at + 1)) {
    const std::string_view rest = std::string_view(opcode).substr(at + 1);
    if (rest.substr(0, rest.find_first_of(".:")) == modifier) {
      return true;
    }
  }
  return false;
}

std::vector<std::string_view> Instruction::names_read() const {
  std::vector<std::string_view> names;
  for (const Operand& operand : inputs()) {
    std::ranges::copy(operand.names(), std::back_inserter(names));
  }
  if (predicate) {
    names.emplace_back(predicate->name);
  }
  return names;
}

std::string_view Instruction::callee() const {
  const auto found = std::ranges::find_if(
      operands, [](const Operand& operand) { return operand.kind != Operand::Kind::list; });
  return found == operands.end() ? std::string_view() : found->text;
}

bool Instruction::uses_context() const {
  return operation() == "call" && is_one_of(callee(), {"vprintf", "malloc", "free"});
}

const Function* Module::find(std::string_view name) const {
  for (const Item& item : items) {
    const auto* function = std::get_if<Function>(&item);
    if (function != nullptr && function->name == name) {
      return function;
    }
  }
  return nullptr;
}

Function* Module::find(std::string_view name) {
  return const_cast<Function*>(std::as_const(*this).find(name));
}

SharedVariables shared_variables(const Module& module) {
  SharedVariables shared;
  const auto add_from = [&](const auto& scope) {
    for (const Declaration* declaration : each<Declaration>(scope)) {
      if (declaration->has(".shared") || declaration->has(".shared::cta")) {
        shared[declaration->name] = declaration;
      }
    }
  };
  add_from(module.items);
  for (const Function* function : each<Function>(module.items)) {
    add_from(function->body);
  }
  return shared;
}

}  // namespace hone::ptx
