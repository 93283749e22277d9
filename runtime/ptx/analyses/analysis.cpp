#include "ptx/analyses/analysis.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>

#include "ptx/analyses/accesses.hpp"
#include "ptx/analyses/block_use.hpp"
#include "ptx/analyses/constant_loads.hpp"
#include "ptx/analyses/dataflow.hpp"
#include "ptx/analyses/global_uses.hpp"
#include "ptx/analyses/handles.hpp"
#include "ptx/analyses/independence.hpp"
#include "ptx/parameter_loads.hpp"
#include "ptx/quotients.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using ptx::Dataflow;
using ptx::each_instruction;
using ptx::Function;
using ptx::Functions;
using ptx::Instruction;
using ptx::is_one_of;

/// Through a pointer, that is any function.
Functions callees(const ptx::Module& module, const Function& caller) {
  std::set<std::string_view> names;
  bool calls_any = false;
  for (const Instruction* instruction : ptx::each<Instruction>(caller.body)) {
    if (instruction->operation() == "call") {
      names.insert(instruction->callee());
      calls_any |= instruction->meaning.is(ptx::grows_stack);
    }
  }
  Functions found;
  for (const Function* function : ptx::each<Function>(module.items)) {
    if (!function->is_kernel() && (calls_any || names.contains(function->name))) {
      found.push_back(function);
    }
  }
  return found;
}

using CallGraph = std::map<const Function*, Functions>;

/// The kernel and then what it may call.
Functions reachable(const ptx::Module& module, const Function& kernel, CallGraph& calls) {
  Functions found{&kernel};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Function* callee : calls[found[next]] = callees(module, *found[next])) {
      if (std::ranges::find(found, callee) == found.end()) {
        found.push_back(callee);
      }
    }
  }
  return found;
}

bool has_cycle(CallGraph calls) {
  const auto is_leaf = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, [&](const Function* f) { return calls.contains(f); });
  };
  while (std::erase_if(calls, is_leaf) != 0) {
  }
  return !calls.empty();
}

bool is_precise(const Instruction& instruction,
                std::initializer_list<std::string_view> operations) {
  return is_one_of(instruction.operation(), operations) && instruction.has("rn") &&
         instruction.has("f32");
}

/// The conversions of floating-point values to whole numbers, as casts, floorf() and texture
/// fetches make.
std::vector<std::pair<const Function*, const ptx::Operand*>> roundings(const Functions& functions) {
  std::vector<std::pair<const Function*, const ptx::Operand*>> found;
  // sinf and cosf round x * 2/pi to find the quadrant, and are right whichever way that goes.
  std::set<std::pair<const Function*, std::string_view>> quadrants;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (operands.empty()) {
      return;
    }
    if (instruction.operation() == "mul" && operands.back().text == "0f3F22F983") {
      quadrants.emplace(&function, operands.front().text);
    }
    if (instruction.operation() == "cvt" &&
        (instruction.has("rzi") || instruction.has("rmi") || instruction.has("rpi") ||
         (instruction.has("rni") && !quadrants.contains({&function, operands.back().text})))) {
      found.emplace_back(&function, &operands.back());
    }
    if (is_one_of(instruction.operation(), {"tex", "tld4"})) {
      for (const ptx::Operand& coordinates : instruction.inputs()) {
        found.emplace_back(&function, &coordinates);
      }
    }
  });
  return found;
}

void find_rounded_results(const Functions& functions, const Dataflow& flow, Traits& traits) {
  const auto sinks = roundings(functions);
  const auto is_rounded = [&](auto selects) {
    auto results = flow.results(functions, [&](const Function& /*function*/,
                                               const Instruction& one) { return selects(one); });
    const bool has_any = !results.empty();
    const auto reach = flow.reach(std::move(results));
    return (has_any && !traits.unknown.empty()) || std::ranges::any_of(sinks, [&](auto sink) {
             return reach.includes(*sink.first, *sink.second);
           });
  };
  traits.quotient_becomes_integer = is_rounded([](const Instruction& i) {
    return is_precise(i, {"div", "rcp"});
  });
  traits.root_becomes_integer =
      is_rounded([](const Instruction& i) { return is_precise(i, {"sqrt"}); });
  traits.rough_quotient_becomes_integer = is_rounded([](const Instruction& i) {
    return i.operation() == "div" && (i.has("full") || i.has("approx"));
  });
}

bool is_floating(const Instruction& instruction) {
  return instruction.has("f32") || instruction.has("f64") || contains(instruction.opcode, "f16") ||
         instruction.has("f32x2");
}

/// The compiler has no choice where nothing is added, or where every product is fused already. But
/// it may work a product of constants out by itself, which then shows as a new constant.
std::string fusion_of(const Functions& functions) {
  bool adds = false;
  bool has_choice = false;
  std::set<std::string> constants;
  each_instruction(functions, [&](const Function& /*function*/, const Instruction& instruction) {
    const bool is_real = is_floating(instruction);
    const std::string_view operation = instruction.operation();
    adds |= !instruction.meaning.unknown.empty() ||
            (is_real && operation != "mul" && instruction.meaning.is(ptx::adds | ptx::multiplies));
    has_choice |= !instruction.meaning.unknown.empty() ||
                  (is_real && operation == "mul" && !instruction.has("rn")) ||
                  contains(instruction.opcode, "f16");
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.text.starts_with("0f") || operand.text.starts_with("0d")) {
        constants.emplace(operand.text);
      }
    }
  });
  if (!adds || has_choice) {
    return adds ? "" : "none";
  }
  return "all " + hash_of(join({constants.begin(), constants.end()}, " "));
}

bool is_narrow_access(const Instruction& instruction) {
  const std::uint32_t size = ptx::scalar_type(instruction.opcode).size;
  return (size == 1 || size == 2) &&
         std::ranges::any_of(instruction.meaning.accesses, &ptx::Access::may_be_global);
}

void find_qualities(const Functions& functions, Traits& traits) {
  bool finds_grid_barrier = false;
  bool adds_reals = false;
  bool divides_reals = false;
  each_instruction(functions, [&](const Function& /*function*/, const Instruction& instruction) {
    const ptx::Meaning& meaning = instruction.meaning;
    const bool is_unknown = !meaning.unknown.empty();
    const bool is_real = is_unknown || is_floating(instruction);
    if (is_unknown && traits.unknown.empty()) {
      traits.unknown = meaning.unknown;
    }
    traits.cooperates |= meaning.is(ptx::warp_wide | ptx::block_wide | ptx::cluster_wide);
    // A cooperative launch puts the barrier's address in these registers.
    finds_grid_barrier |=
        !instruction.operands.empty() && instruction.operands.back().text == "%envreg1";
    traits.has_atomics |= meaning.is(ptx::atomic);
    traits.uses_context |= is_unknown || instruction.uses_context();
    traits.launches_kernels |=
        instruction.operation() == "call" && contains(instruction.callee(), "LaunchDevice");
    traits.uses_textures |= meaning.is(ptx::textures);
    traits.has_unbounded_stack |= meaning.is(ptx::grows_stack);
    traits.uses_float |=
        (instruction.has("f32") || instruction.has("f32x2")) && !meaning.is(ptx::moves);
    traits.may_fuse |= is_real && meaning.is(ptx::multiplies);
    adds_reals |= is_real && meaning.is(ptx::adds);
    divides_reals |= is_real && instruction.operation() == "div";
    traits.divides |= is_precise(instruction, {"div", "rcp"});
    traits.takes_roots |= is_precise(instruction, {"sqrt"});
    traits.has_precise_quotients |= ptx::is_precise_quotient(instruction);
    traits.has_narrow_accesses |= is_narrow_access(instruction);
  });
  // A division by a constant power of two becomes a product.
  traits.may_fuse |= divides_reals && adds_reals;
  traits.syncs_grid = finds_grid_barrier && traits.has_atomics;
}

void read_directives(const Function& kernel, Traits& traits) {
  const std::int64_t bound = std::max(kernel.product_of(".maxntid"), kernel.product_of(".reqntid"));
  traits.parameter_sizes = kernel.parameter_sizes();
  traits.max_threads = bound != 0 ? bound : traits.max_threads;
  traits.required_block = kernel.required_block();
  traits.cluster_blocks = kernel.product_of(".reqnctapercluster");
  traits.has_clusters = ptx::find_directive(kernel.directives, ".explicitcluster") != nullptr ||
                        traits.cluster_blocks > 1;
  traits.has_launch_bounds = kernel.product_of(".maxntid") != 0;
  traits.min_blocks = kernel.product_of(".minnctapersm");
  traits.max_registers = kernel.product_of(".maxnreg");
  traits.limits_registers = bound != 0 || traits.max_registers != 0;
}

}  // namespace

Functions functions_of(const ptx::Module& module, const Function& kernel) {
  CallGraph calls;
  return reachable(module, kernel, calls);
}

Independence analyze_independence(const ptx::Module& module, const Function& kernel) {
  return independence_of(functions_of(module, kernel));
}

Traits analyze_kernel(const ptx::Module& module, const Function& kernel) {
  CallGraph calls;
  const Functions functions = reachable(module, kernel, calls);
  Traits traits{.has_unbounded_stack = has_cycle(std::move(calls))};
  read_directives(kernel, traits);
  find_qualities(functions, traits);
  find_handles(functions, traits);
  traits.fusion = fusion_of(functions);
  traits.independence = independence_of(functions);
  traits.instructions = std::ssize(ptx::each<Instruction>(kernel.body));
  const Dataflow flow(functions);
  find_rounded_results(functions, flow, traits);
  find_global_uses(module, functions, flow, traits);
  traits.constants = ptx::integer_constants(module, kernel);
  traits.accesses = analyze_accesses(functions, flow);
  if (std::ranges::any_of(kernel.parameters,
                          [](const auto& one) { return !one.dimensions.empty(); })) {
    std::ranges::transform(follow_pointers(functions, flow), std::back_inserter(traits.pointers),
                           &FollowedPointer::use);
  }
  traits.block_uses = analyze_block_use(module, functions, traits.accesses);
  for (std::size_t i = 1; traits.has_unbounded_stack && i < functions.size(); ++i) {
    traits.frames.push_back({functions[i]->name});
  }
  return traits;
}

}  // namespace hone
