#include "ptx/passes/run.hpp"

#include "hone/error.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {
namespace {

void run_steps(Module& module, std::string_view symbol, std::span<const PassStep> steps) {
  for (; !steps.empty(); steps = steps.subspan(1)) {
    const PassStep& step = steps.front();
    const auto* pass = std::ranges::find(all_passes, step.name, &Pass::name);
    if (pass == all_passes.end()) {
      throw CompileError(cat("there is no PTX pass '", step.name, '\''));
    }
    Function* kernel = module.find(symbol);
    if (kernel == nullptr || !kernel->is_kernel()) {
      throw CompileError(cat("the PTX has no kernel '", symbol, "' for ", step.name));
    }
    Module without = pass->join != nullptr ? module : Module();
    pass->rewrite(module, *kernel, step.arguments);
    interpret(module);
    if (pass->join != nullptr) {
      run_steps(module, symbol, steps.subspan(1));
      run_steps(without, symbol, steps.subspan(1));
      pass->join(module, *module.find(symbol), std::move(*without.find(symbol)), step.arguments);
      interpret(module);
      return;
    }
  }
}

}  // namespace

void run_passes(Module& module, std::string_view symbol, const std::vector<PassStep>& steps) {
  run_steps(module, symbol, steps);
}

}  // namespace hone::ptx
