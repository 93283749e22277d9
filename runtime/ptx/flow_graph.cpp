#include "ptx/flow_graph.hpp"

#include <map>
#include <set>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

/// A label holds throughout its scope, before its own place too, and hides one of an outer scope.
/// Inline assembly that is inlined twice has the same labels twice.
class Labels {
 public:
  explicit Labels(const Function& function) : function_(function) {
    std::size_t scope = 0;
    for (const Statement& statement : function.body) {
      if (const auto* label = std::get_if<Label>(&statement)) {
        places_.emplace(std::pair(scope, std::string_view(label->name)), scope_of_.size());
      } else if (const auto* brace = std::get_if<Brace>(&statement)) {
        if (*brace == Brace::open) {
          parents_.push_back(scope);
        }
        scope = *brace == Brace::open ? parents_.size() - 1 : parents_[scope];
      }
      scope_of_.push_back(scope);
    }
  }

  /// The place of the label that the statement at `from` means.
  [[nodiscard]] std::size_t find(std::string_view name, std::size_t from) const {
    for (std::size_t scope = scope_of_[from];; scope = parents_[scope]) {
      if (const auto found = places_.find({scope, name}); found != places_.end()) {
        return found->second;
      }
      if (scope == 0) {
        throw CompileError(
            cat(function_.name, " branches to '", name, "', which is no label in that scope"));
      }
    }
  }

  /// The places in the `.branchtargets` that has this label.
  [[nodiscard]] std::vector<std::size_t> find_table(std::string_view name, std::size_t from) const {
    const std::size_t place = find(name, from) + 1;
    const auto* table =
        place < function_.body.size() ? std::get_if<Directive>(&function_.body[place]) : nullptr;
    if (table == nullptr || table->name != ".branchtargets") {
      throw CompileError(
          cat(function_.name, " branches through '", name, "', which is no .branchtargets"));
    }
    std::vector<std::size_t> places;
    places.reserve(table->arguments.size());
    for (const Operand& target : table->arguments) {
      places.push_back(find(target.text, place));
    }
    return places;
  }

 private:
  const Function& function_;
  std::vector<std::size_t> parents_{0};  ///< of each scope
  std::vector<std::size_t> scope_of_;    ///< of each statement
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> places_;
};

/// Where control may go after a statement.
struct Transfer {
  std::vector<std::size_t> targets;
  bool leaves = false;
  bool falls_through = true;
};

/// By the place of each statement that may do other than fall through.
std::map<std::size_t, Transfer> find_transfers(const Function& function) {
  const Labels labels(function);
  std::map<std::size_t, Transfer> transfers;
  for (std::size_t at = 0; at < function.body.size(); ++at) {
    const auto* instruction = std::get_if<Instruction>(&function.body[at]);
    if (instruction == nullptr ||
        !is_one_of(instruction->operation(), {"bra", "brx", "ret", "exit", "trap"})) {
      continue;
    }
    const std::string label =
        instruction->operands.empty() ? "" : instruction->operands.back().text;
    Transfer& transfer = transfers[at];
    transfer.falls_through = instruction->predicate.has_value();
    if (instruction->operation() == "bra") {
      transfer.targets.push_back(labels.find(label, at));
    } else if (instruction->operation() == "brx") {
      transfer.targets = labels.find_table(label, at);
    } else {
      transfer.leaves = true;
    }
  }
  return transfers;
}

/// A label that only the debugging information names starts no block.
std::vector<BasicBlock> cut_into_blocks(std::size_t length,
                                        const std::map<std::size_t, Transfer>& transfers) {
  std::set<std::size_t> starts{0};
  for (const auto& [at, transfer] : transfers) {
    starts.insert(transfer.targets.begin(), transfer.targets.end());
    if (at + 1 < length) {
      starts.insert(at + 1);
    }
  }
  std::vector<BasicBlock> blocks;
  for (const std::size_t start : starts) {
    if (!blocks.empty()) {
      blocks.back().end = start;
    }
    blocks.push_back({start, length});
  }
  return blocks;
}

}  // namespace

std::vector<BasicBlock> flow_graph(const Function& function) {
  const auto transfers = find_transfers(function);
  std::vector<BasicBlock> blocks = cut_into_blocks(function.body.size(), transfers);
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    BasicBlock& block = blocks[number];
    const auto found = transfers.find(block.end - 1);
    const Transfer transfer = found != transfers.end() ? found->second : Transfer{};
    const bool is_last = number + 1 == blocks.size();
    std::set<std::size_t> successors;
    for (const std::size_t target : transfer.targets) {
      successors.insert(std::ranges::lower_bound(blocks, target, {}, &BasicBlock::begin) -
                        blocks.begin());
    }
    if (transfer.falls_through && !is_last) {
      successors.insert(number + 1);
    }
    block.may_leave = transfer.leaves || (transfer.falls_through && is_last);
    block.successors.assign(successors.begin(), successors.end());
    for (const std::size_t successor : successors) {
      blocks[successor].predecessors.push_back(number);
    }
  }
  return blocks;
}

}  // namespace hone::ptx
