#include "compile/nvcc_variant.hpp"

#include "compile/assembly.hpp"
#include "compile/device_code.hpp"
#include "compile/fallback.hpp"
#include "hone/error.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/extract.hpp"
#include "ptx/linking.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Options = std::vector<std::string>;

/// A recipe names the plain value of each maths flag too, which here means the build's own.
Options changes_in(Options options, const Options& own) {
  std::erase_if(options, [&](const std::string& option) {
    return std::ranges::count(own, option) != 0 ||
           ptx::is_one_of(option,
                          {"--ftz=false", "--prec-div=true", "--prec-sqrt=true", "--fmad=true"});
  });
  return options;
}

Options laid_over(Options own, const Options& changes) {
  for (const std::string& change : changes) {
    const std::string name = change.substr(0, change.rfind('='));
    std::erase_if(own, [&](const std::string& option) {
      return option.substr(0, option.rfind('=')) == name;
    });
    own.push_back(change);
  }
  return own;
}

bool is_for_ptxas(const std::string& option) {
  return option.starts_with("--ptxas-options=") || option.starts_with("--maxrregcount=");
}

/// Whether the compiler's front end could make more of it than ptxas can.
bool gains_by_source(const Recipe& recipe, const Options& changes) {
  const Wrapper wrapper = recipe.wrapper.value_or(Wrapper());
  return !wrapper.folds.empty() || !wrapper.restricted.empty() || !wrapper.aligned.empty() ||
         wrapper.spills_to_shared || !std::ranges::all_of(changes, is_for_ptxas);
}

/// What stands for a wrapper and the maths flags where there is only PTX.
std::vector<PassStep> as_passes(const Recipe& recipe, Options changes) {
  const auto takes = [&](const char* option) -> std::int64_t {
    return std::erase(changes, option) != 0 ? 1 : 0;
  };
  std::vector<PassStep> steps{
      {"relax-maths",
       {takes("--ftz=true"), takes("--prec-div=false"), takes("--prec-sqrt=false")}}};
  if (const auto other = std::ranges::find_if_not(changes, is_for_ptxas); other != changes.end()) {
    throw CompileError(cat(*other, " needs the kernel's source"));
  }
  if (const auto& wrapper = recipe.wrapper) {
    steps.push_back(
        {"set-bounds", {wrapper->max_threads, wrapper->min_blocks, wrapper->max_registers}});
    steps.push_back(folding(wrapper->folds));
    for (const auto& [pass, positions] :
         {std::pair("read-only", wrapper->restricted), {"align-pointers", wrapper->aligned}}) {
      std::vector<PointerPlace> places;
      std::ranges::transform(positions, std::back_inserter(places),
                             [](Position position) { return PointerPlace{position}; });
      if (!places.empty()) {
        steps.push_back(qualifying(pass, places));
      }
    }
  }
  return steps;
}

/// For the virtual architecture that nvcc compiled for, so that the source reads the same.
ptx::Module from_source(const cuda::Nvrtc& nvrtc, Source source, const Recipe& recipe,
                        const Options& options) {
  const NvccKernel kernel = std::exchange(source.nvcc, std::nullopt).value();
  source.hash = kernel.text_hash;
  const Recipe own = ptx_recipe({kernel.name, options, {}, recipe.wrapper});
  const Compiled compiled = compile_device_code(nvrtc, source, own, kernel.arch).compiled;
  if (!compiled.ok) {
    throw CompileError(cat("NVRTC cannot compile it: ", first_error(compiled.log)));
  }
  ptx::Module module = ptx::Extractor(ptx::parse(compiled.ptx)).extract(compiled.symbol);
  ptx::Function* const entry = module.find(compiled.symbol);
  if (const std::string why = ptx::obstacle_to_moving(module); entry == nullptr || !why.empty()) {
    throw CompileError(cat("NVRTC makes another kernel of it: ", why));
  }
  entry->name = kernel.symbol;  // for profilers
  return module;
}

ptx::Module by_best_route(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                          const Options& options, const Options& changes) {
  const NvccKernel& kernel = source.nvcc.value();
  if (kernel.from_source == FromSource::all) {
    return from_source(nvrtc, source, recipe, options);
  }
  if (kernel.from_source == FromSource::where_it_helps && gains_by_source(recipe, changes)) {
    try {
      return from_source(nvrtc, source, recipe, options);
    } catch (const CompileError&) {
      // The source was chosen by its plain build. It may still be one that cannot be wrapped.
      if (!recipe.wrapper) {
        throw;
      }
    }
  }
  ptx::Module module = ptx::parse(kernel.ptx);
  ptx::run_passes(module, kernel.symbol, as_passes(recipe, changes));
  return module;
}

/// NVRTC gives a variable with internal linkage another symbol than nvcc does.
std::size_t place_among(const std::vector<std::string>& variables, const std::string& symbol) {
  auto found = std::ranges::find(variables, symbol);
  if (found == variables.end()) {
    const std::string name = source_name(symbol);
    if (std::ranges::count(variables, name, source_name) != 1) {
      throw CompileError(cat("it uses ", name, ", which is no variable of nvcc's kernel"));
    }
    found = std::ranges::find(variables, name, source_name);
  }
  return static_cast<std::size_t>(found - variables.begin());
}

}  // namespace

Build compile_nvcc_variant(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe,
                           const std::string& arch) {
  const NvccKernel& kernel = source.nvcc.value();
  const Options changes = changes_in(recipe.options, kernel.options);
  Options options = laid_over(kernel.options, changes);
  ptx::Module module = by_best_route(nvrtc, source, recipe, options, changes);
  rewrite(module, kernel.symbol, recipe.passes, options);
  Traits traits = analyze_kernel(module, *module.find(kernel.symbol));

  std::map<std::string, std::string> slots;
  for (const std::string& symbol : ptx::program_variables(module)) {
    slots[symbol] = address_slot(place_among(kernel.variables, symbol));
  }
  ptx::reach_variables_by_address(module, slots);
  std::erase_if(options, [](const std::string& option) {
    return !is_for_ptxas(option) && !option.starts_with("--fmad=");
  });
  Build build = assemble(
      nvrtc, module, kernel.symbol, options,
      !is_digit(kernel.arch.back()) && is_digit(arch.back()) ? arch + kernel.arch.back() : arch);
  traits.frames = std::move(build.traits.frames);
  build.traits = std::move(traits);
  return build;
}

}  // namespace hone
