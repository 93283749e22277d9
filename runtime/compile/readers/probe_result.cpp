#include "compile/readers/probe_result.hpp"

#include <charconv>
#include <map>

#include "compile/probe.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Instructions = std::vector<const ptx::Instruction*>;
using MaybeBits = std::optional<std::uint64_t>;

/// The kernel whose address the probe takes, or else the variable.
std::string symbol_in(const ptx::Module& module, const Instructions& code) {
  std::string variable;
  for (const ptx::Instruction* instruction : code) {
    if (!ptx::is_one_of(instruction->operation(), {"mov", "cvta"})) {
      continue;
    }
    const auto& [kind, name, parts] = instruction->operands.back();
    if (const ptx::Function* const function = module.find(name);
        function != nullptr && function->is_kernel()) {
      return name;
    }
    variable = kind == ptx::Operand::Kind::name && !name.starts_with('%') ? name : variable;
  }
  return variable;
}

MaybeBits literal_bits(const ptx::Operand& operand) {
  const std::string& text = operand.text;
  if (text.starts_with("0f") || text.starts_with("0d")) {
    std::uint64_t bits = 0;
    std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
    return bits;
  }
  return operand.integer();
}

/// A launch from the GPU stores its arguments in a buffer, which the first call returns.
class LaunchBuffer {
 public:
  explicit LaunchBuffer(const Instructions& code) {
    int branches = 0;
    bool has_buffer_call = false;
    for (const ptx::Instruction* instruction : code) {
      const auto& operands = instruction->operands;
      const std::string_view operation = instruction->operation();
      branches += operation == "bra" ? 1 : 0;
      if (operation == "call" && contains(instruction->callee(), "GetParameterBuffer")) {
        has_buffer_call = true;
      } else if (has_buffer_call && buffer_.empty() && operation == "ld") {
        buffer_ = operands.front().text;
      } else if (std::ranges::count(instruction->names_read(), buffer_) != 0) {
        is_understood_ &= operation == "setp" || instruction->has("param") || store(*instruction);
      } else if (instruction->has_result()) {
        registers_[operands.front().text] =
            operation == "mov" && !instruction->predicate ? bits_of(operands.back()) : std::nullopt;
      }
    }
    // The one branch skips the launch where there is no buffer.
    is_understood_ &= branches <= 1 && !buffer_.empty();
  }

  /// Nothing unless they are constants. What is never stored is padding.
  [[nodiscard]] std::optional<Bytes> bytes(std::uint64_t offset, std::uint64_t size) const {
    Bytes found(size);
    for (auto at = stored_.lower_bound(offset); at != stored_.lower_bound(offset + size); ++at) {
      if (!at->second) {
        return std::nullopt;
      }
      found[at->first - offset] = at->second.value_or(0);
    }
    return is_understood_ ? std::optional(found) : std::nullopt;
  }

 private:
  [[nodiscard]] MaybeBits bits_of(const ptx::Operand& operand) const {
    const auto known = registers_.find(operand.text);
    return known != registers_.end() ? known->second : literal_bits(operand);
  }

  /// False unless it is a store at a fixed place in the buffer.
  bool store(const ptx::Instruction& instruction) {
    if (instruction.operation() != "st" || instruction.operands.size() != 2) {
      return false;
    }
    const ptx::Operand& place = instruction.operands.front().parts.at(0);
    const bool has_offset = place.parts.size() == 3 && place.parts[1].text == "+";
    std::int64_t offset = has_offset ? place.parts[2].integer().value_or(-1) : 0;
    const std::string& opcode = instruction.opcode;
    const auto width = parse_integer(opcode.substr(opcode.rfind('.') + 2)).value_or(0) / 8;
    if ((has_offset ? place.parts[0] : place).text != buffer_ || offset < 0 || width < 1 ||
        width > 8) {
      return false;
    }
    const ptx::Operand& value = instruction.operands.back();
    for (const ptx::Operand& element :
         value.kind == ptx::Operand::Kind::vector ? value.parts : std::vector{value}) {
      const MaybeBits bits = bits_of(element);
      for (int byte = 0; byte < width; ++byte) {
        stored_[offset++] =
            bits ? std::optional(static_cast<std::uint8_t>(*bits >> (8 * byte))) : std::nullopt;
      }
    }
    return true;
  }

  std::string buffer_;
  std::map<std::string, MaybeBits> registers_;
  std::map<std::uint64_t, std::optional<std::uint8_t>> stored_;
  bool is_understood_ = true;
};

/// A macro or a reference may name a part of a variable, or what one points to.
bool is_whole_variable(const ptx::Module& module, const Instructions& code,
                       const std::string& symbol) {
  std::map<std::string, std::uint64_t> sizes;
  for (const ptx::Declaration* variable : ptx::each<ptx::Declaration>(module.items)) {
    sizes[variable->name] = variable->size();
  }
  return sizes[symbol] == sizes[probe_size_name] &&
         std::ranges::all_of(code, [](const ptx::Instruction* instruction) {
           return instruction->has("param") ||
                  ptx::is_one_of(instruction->operation(), {"mov", "cvta", "st", "ret"});
         });
}

std::uint64_t alignment_of(const ptx::Declaration& parameter) {
  // That of a pointer is of what it points to.
  const ptx::Directive* const stated =
      parameter.has(".ptr") ? nullptr : ptx::find_directive(parameter.qualifiers, ".align");
  return stated != nullptr ? stated->arguments.at(0).integer().value_or(1) : parameter.size();
}

}  // namespace

ProbeResult read_probe(const ptx::Module& module, const ptx::Function* kernel) {
  const ptx::Function* const probe = module.find(probe_name);
  const Instructions code =
      probe != nullptr ? ptx::each<ptx::Instruction>(probe->body) : Instructions();
  const std::string symbol = symbol_in(module, code);
  if (module.find(symbol) == nullptr && !is_whole_variable(module, code, symbol)) {
    return {};
  }
  ProbeResult result{symbol};
  if (kernel == nullptr || kernel->name != symbol) {
    return result;
  }
  const LaunchBuffer buffer(code);
  std::uint64_t offset = 0;
  for (const ptx::Declaration& parameter : kernel->parameters) {
    const std::uint64_t alignment = std::max<std::uint64_t>(alignment_of(parameter), 1);
    offset = (offset + alignment - 1) / alignment * alignment;
    result.arguments.push_back(buffer.bytes(offset, parameter.size()));
    offset += parameter.size();
  }
  return result;
}

}  // namespace hone
