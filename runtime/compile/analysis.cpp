#include "compile/analysis.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <set>

#include "compile/accesses.hpp"
#include "compile/dataflow.hpp"
#include "compile/names.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using ptx::Dataflow;
using ptx::each_instruction;
using ptx::Function;
using ptx::Functions;
using ptx::Instruction;
using ptx::is_one_of;

/// The kernel and what it may call: through a pointer, that is any function.
Functions reachable(const ptx::Module& module, const Function& kernel) {
  Functions found{&kernel};
  for (std::size_t next = 0; next < found.size(); ++next) {
    each_instruction({found[next]}, [&](const Function& /*caller*/, const Instruction& call) {
      if (call.operation() != "call") {
        return;
      }
      const auto callee = std::ranges::find_if(call.operands, [](const ptx::Operand& operand) {
        return !operand.text.starts_with('(');
      });
      for (const Function& function : module.functions) {
        if (callee != call.operands.end() && !function.is_kernel &&
            (callee->text == function.name || callee->text.starts_with('%')) &&
            std::ranges::find(found, &function) == found.end()) {
          found.push_back(&function);
        }
      }
    });
  }
  return found;
}

bool is_precise(const Instruction& instruction,
                std::initializer_list<std::string_view> operations) {
  return is_one_of(instruction.operation(), operations) && instruction.has("rn") &&
         instruction.has("f32");
}

/// The conversions of floating-point values to whole numbers, as casts and floorf() make.
std::vector<std::pair<const Function*, const ptx::Operand*>> roundings(const Functions& functions) {
  std::vector<std::pair<const Function*, const ptx::Operand*>> found;
  // sinf and cosf round x * 2/pi to find the quadrant, and are right whichever way that goes.
  std::set<std::pair<const Function*, std::string_view>> quadrants;
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (instruction.operation() == "mul" && operands.back().text == "0f3F22F983") {
      quadrants.emplace(&function, operands.front().text);
    }
    if (instruction.operation() == "cvt" &&
        (instruction.has("rzi") || instruction.has("rmi") || instruction.has("rpi") ||
         (instruction.has("rni") && !quadrants.contains({&function, operands.back().text})))) {
      found.emplace_back(&function, &operands.back());
    }
  });
  return found;
}

void find_rounded_results(const Functions& functions, const Dataflow& flow, Traits& traits) {
  const auto sinks = roundings(functions);
  const auto is_rounded = [&](auto selects) {
    std::vector<Dataflow::Value> results;
    each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
      if (selects(instruction)) {
        std::ranges::copy(flow.values(function, instruction.operands.front()),
                          std::back_inserter(results));
      }
    });
    const auto reach = flow.reach(std::move(results));
    return std::ranges::any_of(
        sinks, [&](auto sink) { return reach.includes(*sink.first, *sink.second); });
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

bool is_compilers_own(std::string_view symbol) {
  // A user's name may start with two underscores too.
  constexpr std::array prefixes{
      "$",         "_$",       "_ZT",          "__cudart_",           "__unnamed_",
      "__const_$", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__", "__hone_"};
  return source_name(symbol).starts_with("nv::target::") ||
         std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return symbol.starts_with(prefix); });
}

void find_uses(const Functions& functions, const Dataflow::Reach& address, Global& global) {
  each_instruction(functions, [&](const Function& function, const Instruction& instruction) {
    if (is_one_of(instruction.operation(), {"ld", "ldu", "prefetch", "prefetchu", "tex"}) ||
        std::ranges::none_of(instruction.operands, &ptx::Operand::is_address)) {
      return;
    }
    const bool stays_in_launch =
        instruction.has("param") || instruction.has("local") || instruction.has("shared");
    for (const ptx::Operand& operand : instruction.operands) {
      if (!stays_in_launch && address.includes(function, operand)) {
        global.written = global.written || operand.is_address();
        global.escapes =
            global.escapes || (!operand.is_address() && instruction.opcode.ends_with("64"));
      }
    }
  });
}

}  // namespace

Traits analyze_kernel(const ptx::Module& module, const Function& kernel) {
  const Functions functions = reachable(module, kernel);
  Traits traits;
  bool finds_grid_barrier = false;
  each_instruction(functions, [&](const Function& /*function*/, const Instruction& instruction) {
    const std::string_view operation = instruction.operation();
    traits.cooperates |= instruction.has("shared") ||
                         is_one_of(operation, {"bar", "barrier", "shfl", "vote", "match", "redux",
                                               "activemask", "elect", "mma", "wmma", "wgmma"});
    // A cooperative launch puts the barrier's address in these registers.
    finds_grid_barrier |= operation == "mov" && !instruction.operands.empty() &&
                          instruction.operands.back().text == "%envreg1";
    traits.has_atomics |= is_one_of(operation, {"atom", "red"});
    traits.uses_textures |=
        is_one_of(operation, {"tex", "tld4", "txq", "suld", "sust", "sured", "suq"});
    traits.uses_float |=
        instruction.has("f32") && !is_one_of(operation, {"ld", "st", "mov", "selp"});
    traits.may_fuse |=
        is_one_of(operation, {"mul", "fma", "mad"}) &&
        (instruction.has("f32") || instruction.has("f64") || contains(instruction.opcode, "f16"));
    traits.divides |= is_precise(instruction, {"div", "rcp"});
    traits.takes_roots |= is_precise(instruction, {"sqrt"});
  });
  const Dataflow flow(functions);
  find_rounded_results(functions, flow, traits);
  traits.accesses = analyze_accesses(functions, flow);
  traits.parameter_sizes = kernel.parameter_sizes();
  const std::int64_t bound = std::max(kernel.directive(".maxntid"), kernel.directive(".reqntid"));
  traits.max_threads = bound != 0 ? bound : traits.max_threads;
  traits.syncs_grid = finds_grid_barrier && traits.has_atomics;
  traits.cluster_blocks = kernel.directive(".reqnctapercluster");
  traits.has_clusters = contains(kernel.header, ".explicitcluster");
  traits.has_launch_bounds = bound != 0;
  traits.min_blocks = kernel.directive(".minnctapersm");
  traits.max_registers = kernel.directive(".maxnreg");
  traits.limits_registers = bound != 0 || traits.max_registers != 0;
  return traits;
}

std::vector<Global> analyze_globals(const ptx::Module& module) {
  std::vector<const ptx::Variable*> variables;
  std::set<std::string_view> pointed_to;
  for (const ptx::Variable& variable : module.variables) {
    if (!is_compilers_own(variable.name)) {
      variables.push_back(&variable);
    }
    pointed_to.insert(variable.refers_to.begin(), variable.refers_to.end());
  }
  if (variables.empty()) {
    return {};
  }
  Functions functions;
  for (const Function& function : module.functions) {
    functions.push_back(&function);
  }
  const Dataflow flow(functions);
  std::vector<Global> globals;
  for (const ptx::Variable* variable : variables) {
    Global global{source_name(variable->name), std::string(variable->name), variable->size};
    global.escapes = pointed_to.contains(variable->name);
    if (auto uses = flow.uses_of(variable->name); !uses.empty()) {
      find_uses(functions, flow.reach(std::move(uses)), global);
    }
    // Anything may be written through an address that has got out.
    global.written = (global.written || global.escapes) && !variable->is_constant;
    globals.push_back(std::move(global));
  }
  return globals;
}

}  // namespace hone
