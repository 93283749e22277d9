#include "ptx/analyses/dataflow.hpp"

#include <algorithm>

namespace hone::ptx {
namespace {

bool names_parameter(const Function& function, const Operand& address) {
  return std::ranges::any_of(address.names(), [&](std::string_view name) {
    return std::ranges::count(function.parameters, name, &Declaration::name) != 0;
  });
}

/// The memory that an access may go through and that is followed.
std::vector<std::string_view> followed_memory(const Function& function, const Operand& address,
                                              StateSpace space) {
  switch (space) {
    case StateSpace::param:
      if (function.is_kernel() && names_parameter(function, address)) {
        return {};
      }
      return {".param"};
    case StateSpace::local:
      return {".local"};
    case StateSpace::shared:
      return {".shared"};
    case StateSpace::generic:
      return {".local", ".shared"};
    case StateSpace::global:
    case StateSpace::constant:
      break;
  }
  return {};
}

}  // namespace

Dataflow::Dataflow(const std::vector<const Function*>& functions) {
  each_instruction(functions, [this](const Function& function, const Instruction& instruction) {
    add(function, instruction);
  });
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
    const bool is_result = &operand == instruction.operands.data() && instruction.has_result();
    for (const std::string_view name : operand.names()) {
      const Value value = intern(&function, name);
      if (!operand.is_address()) {
        (is_result ? results : inputs).push_back(value);
      }
    }
  }
  if (instruction.meaning.is(compares)) {
    return;
  }
  for (const Access& access : instruction.meaning.accesses) {
    for (const std::string_view memory :
         followed_memory(function, instruction.operands[access.operand], access.space)) {
      if (access.reads) {
        inputs.push_back(intern(nullptr, memory));
      }
      if (access.writes) {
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
  for (const std::string_view name : operand.names()) {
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

Dataflow::Reach Dataflow::reach(std::vector<Value> sources, const std::vector<Value>& stops) const {
  Reach result;
  result.flow_ = this;
  result.reached_.resize(successors_.size());
  for (const Value stop : stops) {
    result.reached_[stop] = true;
  }
  while (!sources.empty()) {
    const Value value = sources.back();
    sources.pop_back();
    if (!result.reached_[value]) {
      result.reached_[value] = true;
      sources.insert(sources.end(), successors_[value].begin(), successors_[value].end());
    }
  }
  for (const Value stop : stops) {
    result.reached_[stop] = false;
  }
  return result;
}

bool Dataflow::Reach::includes(const Function& function, const Operand& operand) const {
  return std::ranges::any_of(flow_->values(function, operand),
                             [&](Value value) { return reached_[value]; });
}

bool Dataflow::Reach::includes_shared_memory() const {
  return std::ranges::any_of(flow_->uses_of(".shared"),
                             [&](Value value) { return reached_[value]; });
}

}  // namespace hone::ptx
