#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace hone::ptx {

/// Which values may be computed from which, in whatever order the instructions run. Local memory,
/// shared memory and the arguments of calls each count as one value. Global memory is not followed.
class Dataflow {
 public:
  using Value = std::size_t;

  /// The values that some sources may reach.
  class Reach {
   public:
    [[nodiscard]] bool includes(const Function& function, const Operand& operand) const;
    [[nodiscard]] bool includes_shared_memory() const;

   private:
    friend class Dataflow;
    const Dataflow* flow_ = nullptr;
    std::vector<bool> reached_;
  };

  explicit Dataflow(const std::vector<const Function*>& functions);

  /// The values that an operand names.
  [[nodiscard]] std::vector<Value> values(const Function& function, const Operand& operand) const;
  /// What is set by the instructions that have an input, and that `selects(function, instruction)`.
  [[nodiscard]] std::vector<Value> results(const Functions& functions, auto selects) const {
    std::vector<Value> found;
    each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
      if (instruction.operands.size() >= 2 && instruction.has_result() &&
          selects(function, instruction)) {
        std::ranges::copy(values(function, instruction.operands.front()),
                          std::back_inserter(found));
      }
    });
    return found;
  }
  /// A symbol's address, wherever it is used.
  [[nodiscard]] std::vector<Value> uses_of(std::string_view symbol) const;
  /// It neither includes the `stops` nor goes through them.
  [[nodiscard]] Reach reach(std::vector<Value> sources, const std::vector<Value>& stops = {}) const;

 private:
  using Key = std::pair<std::string_view, const Function*>;

  Value intern(const Function* function, std::string_view name);
  void add(const Function& function, const Instruction& instruction);

  std::map<Key, Value> index_;
  std::vector<std::vector<Value>> successors_;
};

}  // namespace hone::ptx
