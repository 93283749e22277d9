#include "ptx/analyses/turns.hpp"

#include <set>
#include <utility>

#include "model/geometry.hpp"
#include "ptx/flow_graph.hpp"
#include "ptx/parameter_loads.hpp"

namespace hone {
namespace {

using ptx::BasicBlock;
using ptx::Instruction;
using ptx::is_one_of;

/// Among what a value or a branch may differ, where each row of a block is of whole warps.
enum class Spread : std::uint8_t { nowhere, warps, threads };

// The analysis takes time for each pair of basic blocks.
constexpr std::size_t most_basic_blocks = 1000;

bool is_block_barrier(const Instruction& instruction) {
  return is_one_of(instruction.operation(), {"bar", "barrier"}) &&
         instruction.meaning.is(ptx::block_wide);
}

/// Whether nothing of it lasts into the next block's turn.
bool ends_with_turn(const Instruction& instruction, bool is_in_kernel) {
  const ptx::Meaning& meaning = instruction.meaning;
  if (is_block_barrier(instruction)) {
    // One that has a count of threads has one more operand.
    return is_in_kernel && !instruction.has("arrive") &&
           instruction.operands.size() == (instruction.has("red") ? 3 : 1);
  }
  const bool is_plain =
      is_one_of(instruction.operation(), {"ld", "st", "atom", "red", "mov", "cvta"});
  return !meaning.is(ptx::grows_stack) && (is_plain || !meaning.is(ptx::block_wide)) &&
         instruction.operation() != "brx" &&
         (is_in_kernel || (!meaning.is(ptx::warp_wide) && instruction.operation() != "exit"));
}

/// For each basic block, those that every way out of the function from it passes, itself too.
std::vector<std::vector<bool>> post_dominators(const std::vector<BasicBlock>& graph) {
  std::vector passed(graph.size(), std::vector(graph.size(), true));
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t b = graph.size(); b-- != 0;) {
      for (std::size_t other = 0; other < graph.size(); ++other) {
        const auto passes = [&](std::size_t next) -> bool { return passed[next][other]; };
        if (other != b && passed[b][other] &&
            (graph[b].may_leave || !std::ranges::all_of(graph[b].successors, passes))) {
          passed[b][other] = false;
          has_changed = true;
        }
      }
    }
  }
  return passed;
}

class Spreads {
 public:
  Spreads(const ptx::Function& kernel, std::vector<BasicBlock> graph)
      : kernel_(kernel),
        graph_(std::move(graph)),
        joins_(post_dominators(graph_)),
        of_control_(graph_.size()),
        of_branch_(graph_.size()) {
    find_columns();
    while (std::exchange(has_grown_, false)) {
      each_instruction([&](std::size_t b, const Instruction& some) { follow(b, some); });
    }
  }

  [[nodiscard]] Turns turns() const {
    Turns turns = Turns::any;
    each_instruction([&](std::size_t b, const Instruction& instruction) {
      const Spread reach = of_running(b, instruction);
      if (is_block_barrier(instruction) && reach != Spread::nowhere) {
        turns = Turns::none;
      } else if (instruction.meaning.is(ptx::warp_wide) && instruction.operation() != "mov" &&
                 reach != Spread::nowhere) {
        turns = std::min(turns, reach == Spread::warps ? Turns::whole_warps : Turns::none);
      }
    });
    return turns;
  }

 private:
  template <class Visit>
  void each_instruction(const Visit& visit) const {
    for (std::size_t b = 0; b < graph_.size(); ++b) {
      for (std::size_t at = graph_[b].begin; at < graph_[b].end; ++at) {
        if (const auto* instruction = std::get_if<Instruction>(&kernel_.body[at])) {
          visit(b, *instruction);
        }
      }
    }
  }

  /// The registers that only ever hold threadIdx.x.
  void find_columns() {
    std::set<std::string_view> others;
    each_instruction([&](std::size_t /*b*/, const Instruction& instruction) {
      if (instruction.has_result()) {
        const bool is_column =
            instruction.operation() == "mov" && instruction.operands.back().text == "%tid.x";
        for (const std::string_view name : instruction.operands[0].names()) {
          (is_column ? columns_ : others).insert(name);
        }
      }
    });
    std::erase_if(columns_, [&](std::string_view name) { return others.contains(name); });
  }

  /// As threadIdx.x / 32 and threadIdx.x < 64 do.
  [[nodiscard]] bool tells_only_warp(const Instruction& instruction) const {
    const auto& operands = instruction.operands;
    const auto number = operands.size() == 3 ? operands[2].integer() : std::nullopt;
    if (!number || *number < 0 || !columns_.contains(operands[1].text)) {
      return false;
    }
    const std::string_view stem = instruction.stem();
    return stem == "shr" ? *number >= 5
           : is_one_of(stem, {"setp.le", "setp.gt"})
               ? *number % warp_size == warp_size - 1
               : is_one_of(stem, {"and", "div", "setp.lt", "setp.ge"}) && *number % warp_size == 0;
  }

  [[nodiscard]] Spread of_name(std::string_view name) const {
    const auto found = of_register_.find(name);
    return found != of_register_.end() ? found->second : Spread::nowhere;
  }

  [[nodiscard]] Spread of_operand(const ptx::Operand& operand) const {
    Spread spread = Spread::nowhere;
    for (const std::string_view name : operand.names()) {
      const bool is_own = name == "%tid" || name.starts_with("%lane") || name.starts_with("%pm") ||
                          name.starts_with("%clock") || name.starts_with("%globaltimer") ||
                          name == "%smid" || name == "%warpid";
      spread = std::max(spread, is_one_of(operand.text, {"%tid.y", "%tid.z"}) ? Spread::warps
                                : is_own                                      ? Spread::threads
                                                                              : of_name(name));
    }
    return spread;
  }

  [[nodiscard]] Spread of_running(std::size_t b, const Instruction& instruction) const {
    return std::max(of_control_[b],
                    instruction.predicate ? of_name(instruction.predicate->name) : Spread::nowhere);
  }

  [[nodiscard]] Spread of_result(const Instruction& instruction) const {
    if (tells_only_warp(instruction)) {
      return Spread::warps;
    }
    const auto is_private = [&](const ptx::Access& access) {
      return access.space == ptx::StateSpace::local || access.space == ptx::StateSpace::generic ||
             (access.space == ptx::StateSpace::param && !as_parameter_load(kernel_, instruction));
    };
    if (instruction.meaning.is(ptx::warp_wide | ptx::orders | ptx::textures) ||
        is_one_of(instruction.operation(), {"call", "addc", "subc", "madc"}) ||
        std::ranges::any_of(instruction.meaning.accesses, is_private)) {
      return Spread::threads;
    }
    Spread spread = Spread::nowhere;
    for (const ptx::Operand& operand : instruction.inputs()) {
      spread = std::max(spread, of_operand(operand));
    }
    return spread;
  }

  bool raise(Spread& spread, Spread least) {
    has_grown_ |= spread < least;
    return std::exchange(spread, std::max(spread, least)) < least;
  }

  void follow(std::size_t b, const Instruction& instruction) {
    const Spread running = of_running(b, instruction);
    if (instruction.has_result()) {
      for (const std::string_view name : instruction.operands[0].names()) {
        raise(of_register_[name], std::max(running, of_result(instruction)));
      }
    } else if (instruction.predicate &&
               is_one_of(instruction.operation(), {"bra", "ret", "exit"}) &&
               raise(of_branch_[b], of_name(instruction.predicate->name))) {
      mark_until_join(b);
    }
  }

  void mark_until_join(std::size_t branch) {
    std::vector<bool> seen(graph_.size());
    for (std::vector<std::size_t> open = graph_[branch].successors; !open.empty();) {
      const std::size_t b = open.back();
      open.pop_back();
      if (!seen[b] && (b == branch || !joins_[branch][b])) {
        seen[b] = true;
        raise(of_control_[b], of_branch_[branch]);
        open.insert(open.end(), graph_[b].successors.begin(), graph_[b].successors.end());
      }
    }
  }

  const ptx::Function& kernel_;
  std::vector<BasicBlock> graph_;
  std::vector<std::vector<bool>> joins_;
  std::vector<Spread> of_control_;  ///< of who runs each basic block
  std::vector<Spread> of_branch_;   ///< at its end
  std::map<std::string_view, Spread> of_register_;
  std::set<std::string_view> columns_;
  bool has_grown_ = true;
};

}  // namespace

Turns turns_of(const ptx::Functions& functions) {
  bool all_end = true;
  ptx::each_instruction(functions, [&](const auto& function, const auto& instruction) {
    all_end &= ends_with_turn(instruction, &function == functions.front());
  });
  std::vector<BasicBlock> graph = all_end ? flow_graph(*functions.front()) : decltype(graph)();
  return all_end && graph.size() <= most_basic_blocks
             ? Spreads(*functions.front(), std::move(graph)).turns()
             : Turns::none;
}

}  // namespace hone
