#include <set>

#include "hone/error.hpp"
#include "ptx/fusion.hpp"
#include "ptx/passes/list.hpp"
#include "ptx/quotients.hpp"

// A *run* is a stretch of code with no branch that begins with a precise quotient. It becomes:
//
//   the run, with straight code for its quotients
//   unless all their operands were in range: the quotients as they were, and what follows from them
namespace hone::ptx {
namespace {

// What the second part reads must stay in registers until the run ends.
constexpr std::size_t most_quotients_in_run = 16;

using Names = std::set<std::string_view>;

bool has_any(const Names& names, const std::vector<std::string_view>& some) {
  return std::ranges::any_of(some, [&](std::string_view name) { return names.contains(name); });
}

/// Whether it goes on to the next instruction, and sets no more than its result.
bool is_straight(const Instruction& instruction) {
  return !instruction.meaning.is(~(moves | compares | multiplies | adds)) &&
         !instruction.has("cc") &&
         !is_one_of(instruction.operation(), {"call", "addc", "subc", "madc"});
}

class QuotientInliner {
 public:
  // To repeat one half of a pair, or to branch between them, could change a rounding.
  explicit QuotientInliner(Body body)
      : body_(std::move(body)), may_fuse_(body_.size()), parts_pair_(body_.size() + 1) {
    for (const auto& [product, sum] : fix_unfused_products(body_)) {
      may_fuse_[product] = may_fuse_[sum] = true;
      for (std::size_t between = product + 1; between <= sum; ++between) {
        parts_pair_[between] = true;
      }
    }
  }

  [[nodiscard]] Body rewrite() const {
    Body made = quotient_registers();
    for (std::size_t at = 0; at < body_.size();) {
      const Run run = run_from(at);
      if (run.repeated.empty()) {
        made.push_back(body_[at++]);
      } else {
        add(run, made);
        at = run.end;
      }
    }
    return made;
  }

 private:
  struct Run {
    std::vector<std::size_t> repeated;  ///< the quotients, and what follows from them
    std::size_t end = 0;
  };

  [[nodiscard]] const Instruction* instruction_at(std::size_t at) const {
    return std::get_if<Instruction>(&body_[at]);
  }

  /// The longest. It is empty if none can begin there.
  [[nodiscard]] Run run_from(std::size_t begin) const {
    Run run;
    if (instruction_at(begin) == nullptr || !is_precise_quotient(*instruction_at(begin))) {
      return run;
    }
    Names doubtful;
    Names needed;  // by the second part, which must find them as they were
    std::size_t quotients = 0;
    for (std::size_t at = begin; at < body_.size() && quotients < most_quotients_in_run; ++at) {
      const Instruction* const instruction = instruction_at(at);
      if (std::holds_alternative<Directive>(body_[at])) {
        continue;
      }
      if (instruction == nullptr || !is_straight(*instruction)) {
        break;
      }
      const auto inputs = instruction->names_read();
      const auto results =
          instruction->has_result() ? instruction->operands[0].names() : decltype(inputs)();
      const bool is_quotient = is_precise_quotient(*instruction);
      const bool repeats = is_quotient || has_any(doubtful, inputs);
      if (repeats) {
        needed.insert(inputs.begin(), inputs.end());
      }
      if (has_any(needed, results) || has_any(doubtful, results) ||
          (repeats && (may_fuse_[at] || instruction->predicate || results.empty() ||
                       !instruction->meaning.accesses.empty()))) {
        break;
      }
      if (repeats) {
        doubtful.insert(results.begin(), results.end());
        run.repeated.push_back(at);
      }
      quotients += is_quotient ? 1 : 0;
      run.end = parts_pair_[at + 1] ? run.end : at + 1;
    }
    std::erase_if(run.repeated, [&](std::size_t at) { return at >= run.end; });
    return run;
  }

  void add(const Run& run, Body& made) const {
    const std::size_t begin = run.repeated.front();
    emit(made, "setp.eq.u32 {}, 0, 0;", quotients_hold);
    for (std::size_t at = begin; at < run.end; ++at) {
      if (instruction_at(at) != nullptr && is_precise_quotient(*instruction_at(at))) {
        add_straight_quotient(made, *instruction_at(at));
      } else {
        made.push_back(body_[at]);
      }
    }
    emit(made, "@{} bra $hone_quotients_{};", quotients_hold, begin);
    for (const std::size_t at : run.repeated) {
      made.push_back(body_[at]);
    }
    emit(made, "$hone_quotients_{}:", begin);
  }

  Body body_;
  std::vector<bool> may_fuse_;
  std::vector<bool> parts_pair_;  ///< whether a branch before that statement would
};

}  // namespace

/// Gives IEEE divisions, reciprocals and square roots straight code, and one test for all of a run.
void inline_quotients(Module& module, Function& /*kernel*/,
                      std::span<const std::int64_t> arguments) {
  if (!arguments.empty()) {
    throw CompileError("inline-quotients takes no arguments");
  }
  for (Function* function : each<Function>(module.items)) {
    if (std::ranges::any_of(each<Instruction>(function->body),
                            [](const Instruction* some) { return is_precise_quotient(*some); })) {
      function->body = QuotientInliner(std::move(function->body)).rewrite();
    }
  }
}

}  // namespace hone::ptx
