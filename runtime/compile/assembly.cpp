#include "compile/assembly.hpp"

#include "compile/build.hpp"
#include "compile/invocation.hpp"
#include "compile/linked_build.hpp"
#include "compile/ptxas.hpp"
#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {

Recipe ptx_recipe(Recipe recipe) {
  recipe.passes.clear();
  // A register cap stays, since it changes the PTX too.
  std::erase_if(recipe.options,
                [](const std::string& option) { return option.starts_with("--ptxas-options="); });
  return recipe;
}

void rewrite(ptx::Module& module, const std::string& symbol, const std::vector<PassStep>& passes,
             const std::vector<std::string>& options) {
  // Any of these beats the option.
  const auto has_bounds = [&] {
    const ptx::Function* const kernel = module.find(symbol);
    return kernel != nullptr && std::ranges::any_of(kernel->directives, [](const auto& directive) {
             return ptx::is_one_of(directive.name, {".maxntid", ".reqntid", ".maxnreg"});
           });
  };
  const bool had_bounds = has_bounds();
  ptx::run_passes(module, symbol, passes);
  const auto cap = std::find_if(options.rbegin(), options.rend(), [](const std::string& option) {
    return option.starts_with("--maxrregcount=");
  });
  if (cap != options.rend() && !had_bounds && has_bounds()) {
    module.find(symbol)->directives.push_back(
        {".maxnreg", {{ptx::Operand::Kind::number, cap->substr(cap->find('=') + 1)}}});
  }
}

Build assemble(const cuda::Nvrtc& nvrtc, const Assembly& assembly) {
  ptx::Module module = ptx::parse(assembly.ptx);
  const ptx::Function* const kernel = module.find(assembly.symbol);
  if (needs_linking(module, assembly.options)) {
    throw CompileError("the PTX of a kernel that is linked with other code cannot be rewritten");
  }
  const Traits own = kernel != nullptr ? analyze_kernel(module, *kernel) : Traits();
  rewrite(module, assembly.symbol, assembly.passes, assembly.options);
  Build build = assemble(nvrtc, module, assembly.symbol, assembly.options, assembly.arch);
  // What the user's code allows does not depend on what the passes have added to it.
  build.traits.accesses = own.accesses;
  build.traits.pointers = own.pointers;
  build.traits.handles = own.handles;
  build.traits.has_other_handles = own.has_other_handles;
  build.traits.block_uses = own.block_uses;
  build.traits.independence = own.independence;
  return build;
}

Build assemble(const cuda::Nvrtc& nvrtc, const ptx::Module& module, const std::string& symbol,
               const std::vector<std::string>& options, const std::string& arch) {
  const ptx::Function* kernel = module.find(symbol);
  if (kernel == nullptr || !kernel->is_kernel()) {
    throw CompileError(cat("the PTX has no kernel '", symbol, '\''));
  }

  const std::string target = choose_target(nvrtc.toolchain, arch);
  std::string text = ptx::print(module);
  Compiled compiled;
  if (target.starts_with("sm_")) {
    compiled = invoke_ptxas(nvrtc, text, options, target);
    if (!compiled.ok || !contains(compiled.log, cat("entry function '", symbol, '\''))) {
      throw CompileError(cat("the PTX of ", symbol, " does not assemble:\n", trim(compiled.log)));
    }
  }
  compiled.symbol = symbol;
  compiled.ptx = std::move(text);
  Build build = make_build(compiled, module, kernel);
  build.module = Hasher().add(compiled.ptx).add(options).add(target).digest();
  return build;
}

}  // namespace hone
