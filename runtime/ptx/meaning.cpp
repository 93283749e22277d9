#include "ptx/meaning.hpp"

#include <array>
#include <iterator>
#include <set>

#include "ptx/module.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

struct Known {
  std::string_view names;  ///< with spaces between
  std::uint32_t qualities = 0;
  /// For each address operand in turn: r if it is read, w if written, u if both, - if neither.
  std::string_view uses;
};

constexpr std::uint32_t fences = orders | communicates;
constexpr std::uint32_t anywhere = reads_anywhere | writes_anywhere;

// Those of PTX ISA 9.0. An opcode takes the longest name that it starts with.
constexpr std::array known_instructions{
    Known{"abs addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt cvta div "
          "dp2a dp4a ex2 fns lg2 lop3 mad24 madc max min mul24 neg not or popc prmt rcp rem rsqrt "
          "sad set shf shl shr sin slct sqrt subc szext tanh testp xor isspacep istypep stacksave "
          "vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin "
          "vmin2 vmin4 vset vset2 vset4 vshl vshr vsub vsub2 vsub4"},
    Known{"add sub", adds},
    Known{"mul mad fma", multiplies},
    Known{"mov selp", moves},
    Known{"setp", compares},
    Known{"bra brx ret exit trap brkpt pmevent stackrestore", resultless},
    Known{"call", compares},
    Known{"alloca", grows_stack},

    Known{"ld ldu", moves, "r"},
    Known{"st", moves, "w"},
    Known{"atom red", atomic | orders, "u"},
    Known{"discard", 0, "w"},
    Known{"st.bulk", block_wide, "w"},
    Known{"st.async", moves | fences, "wu"},
    Known{"red.async", atomic | fences, "uu"},
    Known{"prefetch prefetchu applypriority createpolicy.range cp.async.bulk.prefetch", 0, "-"},
    Known{"cp.async.ca cp.async.cg", block_wide, "wr"},
    Known{"cp.async.bulk.global cp.async.bulk.shared", block_wide | orders, "wru"},
    Known{"cp.reduce.async.bulk.global cp.reduce.async.bulk.shared", block_wide | orders | atomic,
          "uru"},
    Known{"cp.async.commit_group cp.async.wait_group cp.async.wait_all "
          "cp.async.bulk.commit_group cp.async.bulk.wait_group",
          resultless},
    Known{"cp.async.mbarrier.arrive", block_wide | orders, "u"},
    // These go where a tensor map says, or to all the memories of a multicast object.
    Known{"cp.async.bulk.tensor", block_wide | orders | anywhere, "uuu"},
    Known{"cp.reduce.async.bulk.tensor", block_wide | orders | anywhere | atomic, "uu"},
    Known{"multimem.ld_reduce", fences | reads_anywhere, "r"},
    Known{"multimem.st", fences | writes_anywhere, "w"},
    Known{"multimem.red", fences | anywhere | atomic, "u"},
    Known{"tensormap.replace", 0, "u"},
    Known{"tensormap.cp_fenceproxy", block_wide | fences, "wr"},
    Known{"tex tld4", textures | reads_anywhere, "-"},
    Known{"txq suq suld sust", textures, "-"},
    Known{"sured", textures | atomic, "-"},

    Known{"activemask elect match redux shfl vote movmatrix", warp_wide},
    Known{"mma wmma.mma", warp_wide},
    Known{"wmma.load", warp_wide | moves, "r"},
    Known{"wmma.store", warp_wide | moves, "w"},
    Known{"ldmatrix", block_wide, "r"},
    Known{"stmatrix", block_wide, "w"},
    Known{"bar.warp.sync", warp_wide | orders | resultless},
    Known{"bar barrier", block_wide | orders},
    Known{"setmaxnreg wgmma.mma_async wgmma.fence wgmma.commit_group wgmma.wait_group", block_wide},
    Known{"mbarrier.init mbarrier.inval mbarrier.expect_tx mbarrier.complete_tx mbarrier.arrive "
          "mbarrier.arrive_drop mbarrier.test_wait mbarrier.try_wait mbarrier.pending_count",
          block_wide | orders, "u"},
    // Their addresses are of tensor memory or shared memory.
    Known{"tcgen05.alloc tcgen05.dealloc tcgen05.relinquish_alloc_permit tcgen05.ld tcgen05.st "
          "tcgen05.wait tcgen05.cp tcgen05.shift tcgen05.mma tcgen05.fence tcgen05.commit",
          block_wide | orders, "-----"},
    Known{"mapa getctarank", cluster_wide},
    Known{"barrier.cluster", cluster_wide | fences},
    Known{"clusterlaunchcontrol.try_cancel clusterlaunchcontrol.query_cancel",
          cluster_wide | fences, "wu"},
    Known{"membar fence", fences, "-"},
    // A thread sleeps because it waits for something.
    Known{"griddepcontrol nanosleep", fences | resultless},
};

// Of plain loads, stores and atomics, where a new modifier might make another thing of one.
constexpr std::array known_modifiers{
    Known{"global const shared local param weak nc ca cg cs lu wb wt L1 L2 unified cta cluster gpu "
          "sys v2 v4 v8 b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 "
          "f32 f64 and or xor cas exch add inc dec min max noftz"},
    Known{"volatile relaxed acquire release acq_rel mmio cv", orders},
};

// Without the digits that some end in. How the first four are used is followed in block_use.cpp.
constexpr std::array known_registers{
    Known{"%tid %ntid %ctaid %nctaid %smid %nsmid %nwarpid %gridid %clock %clock_hi %pm %envreg "
          "%globaltimer %globaltimer_lo %globaltimer_hi %current_graph_exec"},
    Known{"%laneid %lanemask_eq %lanemask_le %lanemask_lt %lanemask_ge %lanemask_gt", warp_wide},
    Known{"%warpid %total_smem_size %aggr_smem_size %dynamic_smem_size %reserved_smem_offset_ "
          "%reserved_smem_offset_begin %reserved_smem_offset_end %reserved_smem_offset_cap",
          block_wide},
    Known{"%is_explicit_cluster %clusterid %nclusterid %cluster_ctaid %cluster_nctaid "
          "%cluster_ctarank %cluster_nctarank",
          cluster_wide},
};

constexpr std::array known_functions{
    Known{"__assertfail"},
    Known{"vprintf", reads_anywhere},
    Known{"malloc free", makes_address},
};

/// Null if the table lacks the name.
template <const auto& Table>
const Known* look_up(std::string_view name) {
  static const auto index = [] {
    std::map<std::string_view, const Known*> all;
    for (const Known& known : Table) {
      for (const std::string_view each : split(known.names, ' ')) {
        all.emplace(each, &known);
      }
    }
    return all;
  }();
  const auto found = index.find(name);
  return found == index.end() ? nullptr : found->second;
}

std::string_view without_digits(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// "shared" for the "shared::cta" of an opcode.
std::vector<std::string_view> modifiers_of(std::string_view opcode) {
  std::vector<std::string_view> parts = split(opcode, '.');
  parts.erase(parts.begin());
  for (std::string_view& part : parts) {
    part = part.substr(0, part.find(':'));
  }
  return parts;
}

/// The spaces that an opcode names are those of its addresses, in order.
std::vector<StateSpace> spaces_of(std::string_view opcode) {
  constexpr std::array<std::string_view, 6> names{"generic", "global", "const",
                                                  "shared",  "local",  "param"};
  std::vector<StateSpace> spaces;
  for (const std::string_view modifier : modifiers_of(opcode)) {
    if (const auto* name = std::ranges::find(names, modifier); name != names.end()) {
      spaces.push_back(static_cast<StateSpace>(name - names.begin()));
    }
  }
  // What is left is the barrier in shared memory that learns of the end.
  spaces.push_back(contains(opcode, ".mbarrier") ? StateSpace::shared : StateSpace::generic);
  return spaces;
}

Meaning worst_case(const Instruction& instruction, std::string_view unknown) {
  Meaning meaning{.qualities = multiplies | adds | cluster_wide | fences | anywhere | grows_stack,
                  .unknown = std::string(unknown)};
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    if (instruction.operands[i].is_address()) {
      meaning.accesses.push_back({i, StateSpace::generic, true, true});
    }
  }
  return meaning;
}

class Interpreter {
 public:
  Interpreter(const Module& module, const SharedVariables& shared, const Function& function)
      : module_(module), shared_(shared) {
    for (const Declaration* declaration : each<Declaration>(function.body)) {
      if (declaration->has(".reg")) {
        registers_.insert(declaration->name);
      }
    }
    for (const Instruction* instruction : each<Instruction>(function.body)) {
      for (const Operand& operand : instruction->operands) {
        if (&operand != instruction->operands.data() || instruction->operation() != "atom") {
          std::ranges::copy(operand.names(), std::inserter(used_, used_.end()));
        }
      }
    }
  }

  [[nodiscard]] Meaning meaning_of(const Instruction& instruction) const {
    Meaning meaning;
    add_opcode(instruction, meaning);
    add_registers(instruction, meaning);
    if (instruction.operation() == "call") {
      add_call(instruction, meaning);
    }
    return meaning.unknown.empty() ? meaning : worst_case(instruction, meaning.unknown);
  }

 private:
  void add_opcode(const Instruction& instruction, Meaning& meaning) const {
    // No name is longer, and each that is tried costs a search.
    constexpr std::size_t longest_name = 40;
    std::string_view name = std::string_view(instruction.opcode).substr(0, longest_name);
    const Known* known = look_up<known_instructions>(name);
    while (known == nullptr && contains(name, ".")) {
      name = name.substr(0, name.find_last_of(".:"));
      known = look_up<known_instructions>(name);
    }
    if (known == nullptr) {
      meaning.unknown = instruction.opcode;
      return;
    }
    meaning.qualities = known->qualities;
    add_accesses(instruction, known->uses, meaning);
    if (is_one_of(name, {"ld", "ldu", "st", "atom", "red"})) {
      add_ordering(instruction, meaning);
      // As in `st.global.u32 table[1], 0`, whose address the analyses would not see.
      if (meaning.accesses.empty()) {
        meaning.unknown = instruction.opcode;
      }
    }
    if (instruction.has("shared") && name != "isspacep") {
      meaning.qualities |= block_wide;
    }
    if (name.starts_with("mbarrier") && contains(instruction.opcode, "cluster")) {
      meaning.qualities |= cluster_wide | fences;
    }
  }

  static void add_accesses(const Instruction& instruction, std::string_view uses,
                           Meaning& meaning) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
      if (!instruction.operands[i].is_address()) {
        continue;
      }
      if (count == uses.size()) {
        meaning.unknown = instruction.opcode;
        return;
      }
      if (const char use = uses[count]; use != '-') {
        const auto spaces = spaces_of(instruction.opcode);
        meaning.accesses.push_back(
            {i, spaces[std::min(count, spaces.size() - 1)], use != 'w', use != 'r'});
      }
      ++count;
    }
  }

  void add_ordering(const Instruction& instruction, Meaning& meaning) const {
    for (const std::string_view modifier : modifiers_of(instruction.opcode)) {
      const Known* known = look_up<known_modifiers>(modifier);
      if (known == nullptr) {
        meaning.unknown = instruction.opcode;
        return;
      }
      meaning.qualities |= known->qualities;
    }
    const bool leaves_block = contains(instruction.opcode, "cluster") ||
                              std::ranges::any_of(meaning.accesses, &Access::may_be_global);
    if (meaning.is(orders) && leaves_block && !is_reduction(instruction)) {
      meaning.qualities |= communicates;
    }
  }

  /// An atomic from which the thread learns nothing, and which publishes nothing else.
  [[nodiscard]] bool is_reduction(const Instruction& instruction) const {
    const auto is_used = [&](std::string_view name) { return used_.contains(name); };
    return !instruction.has("acquire") && !instruction.has("release") &&
           !instruction.has("acq_rel") &&
           (instruction.operation() == "red" ||
            (instruction.operation() == "atom" && !instruction.operands.empty() &&
             std::ranges::none_of(instruction.operands.front().names(), is_used)));
  }

  void add_registers(const Instruction& instruction, Meaning& meaning) const {
    for (const Operand& operand : instruction.operands) {
      for (const std::string_view name : operand.names()) {
        if (shared_.contains(name)) {
          meaning.qualities |= block_wide;
        }
        if (!name.starts_with('%') || is_register(name)) {
          continue;
        }
        if (const Known* known = look_up<known_registers>(without_digits(name))) {
          meaning.qualities |= known->qualities;
        } else {
          meaning.unknown = name;
        }
      }
    }
  }

  void add_call(const Instruction& call, Meaning& meaning) const {
    const std::string_view callee = call.callee();
    if (is_register(callee)) {
      meaning.qualities |= grows_stack;
    } else if (const Known* known = look_up<known_functions>(callee)) {
      meaning.qualities |= known->qualities;
    } else if (module_.find(callee) == nullptr) {
      meaning.unknown = callee.empty() ? std::string_view(call.opcode) : callee;
    }
    // Values are followed into a call through its .param variables alone.
    const auto is_in_register = [](std::string_view name) { return name.starts_with('%'); };
    for (const Operand& operand : call.operands) {
      if (operand.kind == Operand::Kind::list &&
          std::ranges::any_of(operand.names(), is_in_register)) {
        meaning.unknown = call.opcode;
      }
    }
  }

  [[nodiscard]] bool is_register(std::string_view name) const {
    return registers_.contains(name) || registers_.contains(without_digits(name));
  }

  const Module& module_;
  const SharedVariables& shared_;
  std::set<std::string_view> registers_;  ///< "%r" for %r0 and all that follow it
  std::set<std::string_view> used_;
};

}  // namespace

void interpret(Module& module) {
  const SharedVariables shared = shared_variables(module);
  for (Function* function : each<Function>(module.items)) {
    const Interpreter interpreter(module, shared, *function);
    for (Instruction* instruction : each<Instruction>(function->body)) {
      instruction->meaning = interpreter.meaning_of(*instruction);
    }
  }
}

}  // namespace hone::ptx
