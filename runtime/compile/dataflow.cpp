#include "compile/dataflow.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// The memory that a load or store may go through and that is followed.
std::vector<std::string_view> followed_memory(const Function& function,
                                              const Instruction& instruction) {
  if (instruction.has("param")) {
    const bool is_kernel_argument =
        function.is_kernel && contains(instruction.operands.back().text, "_param_");
    return is_kernel_argument ? std::vector<std::string_view>{}
                              : std::vector<std::string_view>{".param"};
  }
  if (instruction.has("global") || instruction.has("const")) {
    return {};
  }
  if (instruction.has("local") || instruction.has("shared")) {
    return {instruction.has("local") ? ".local" : ".shared"};
  }
  return {".local", ".shared"};
}

}  // namespace

Dataflow::Dataflow(const std::vector<const Function*>& functions) {
  for (const Function* function : functions) {
    for (const Instruction& instruction : function->body) {
      if (instruction.operands.size() >= 2) {
        add(*function, instruction);
      }
    }
  }
}

Dataflow::Value Dataflow::intern(const Function* function, std::string_view name) {
  const auto [entry, is_new] = index_.emplace(Key(name, function), successors_.size());
  if (is_new) {
    successors_.emplace_back();
  }
  return entry->second;
}

void Dataflow::add(const Function& function, const Instruction& instruction) {
  std::vector<Value> results;
  std::vector<Value> inputs;
  for (const Operand& operand : instruction.operands) {
    const bool is_first = &operand == instruction.operands.data();
    for (const std::string_view name : operand.names) {
      const Value value = intern(&function, name);
      if (!operand.is_address()) {
        (is_first ? results : inputs).push_back(value);
      }
    }
  }
  const std::string_view operation = instruction.operation();
  if (operation == "setp" || operation == "call") {
    return;
  }
  const bool updates = operation == "atom" || operation == "red";
  if (operation == "ld" || operation == "st" || updates) {
    for (const std::string_view memory : followed_memory(function, instruction)) {
      if (operation != "st") {
        inputs.push_back(intern(nullptr, memory));
      }
      if (operation != "ld") {
        results.push_back(intern(nullptr, memory));
      }
    }
  }
  for (const Value input : inputs) {
    successors_[input].insert(successors_[input].end(), results.begin(), results.end());
  }
}

std::vector<Dataflow::Value> Dataflow::values(const Function& function,
                                              const Operand& operand) const {
  std::vector<Value> found;
  for (const std::string_view name : operand.names) {
    if (const auto entry = index_.find({name, &function}); entry != index_.end()) {
      found.push_back(entry->second);
    }
  }
  return found;
}

std::vector<Dataflow::Value> Dataflow::uses_of(std::string_view symbol) const {
  std::vector<Value> found;
  for (auto entry = index_.lower_bound({symbol, nullptr});
       entry != index_.end() && entry->first.first == symbol; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

Dataflow::Reach Dataflow::reach(std::vector<Value> sources) const {
  Reach result;
  result.flow_ = this;
  result.reached_.resize(successors_.size());
  while (!sources.empty()) {
    const Value value = sources.back();
    sources.pop_back();
    if (!result.reached_[value]) {
      result.reached_[value] = true;
      sources.insert(sources.end(), successors_[value].begin(), successors_[value].end());
    }
  }
  return result;
}

bool Dataflow::Reach::includes(const Function& function, const Operand& operand) const {
  return std::ranges::any_of(flow_->values(function, operand),
                             [&](Value value) { return reached_[value]; });
}

}  // namespace hone::ptx
