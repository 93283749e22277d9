#include "ptx/passes/run.hpp"

#include "hone/error.hpp"
#include "ptx/passes/list.hpp"
#include "support/text.hpp"

namespace hone::ptx {

void run_passes(Module& module, std::string_view symbol, const std::vector<PassStep>& steps) {
  for (const PassStep& step : steps) {
    const auto* pass = std::ranges::find(all_passes, step.name, &Pass::name);
    if (pass == all_passes.end()) {
      throw CompileError(cat("there is no PTX pass '", step.name, '\''));
    }
    Function* kernel = module.find(symbol);
    if (kernel == nullptr || !kernel->is_kernel()) {
      throw CompileError(cat("the PTX has no kernel '", symbol, "' for ", step.name));
    }
    pass->rewrite(module, *kernel, step.arguments);
    interpret(module);
  }
}

}  // namespace hone::ptx
