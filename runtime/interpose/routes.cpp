#include "interpose/routes.hpp"

#include "compile/fallback.hpp"
#include "ptx/analyses/inferred_types.hpp"
#include "ptx/extract.hpp"
#include "ptx/parser.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"
#include "tuning/steps/preparation.hpp"

namespace hone {
namespace {

// Of the budget, for the baseline and for the source together. A search needs time for several
// rounds of such compiles.
constexpr double share_for_first_compiles = 0.3;

// The file's other kernels are then not tried.
constexpr int most_slow_compiles = 2;

int count_slow_compiles(const Source& text, int more) {
  static auto* const mutex = new std::mutex;
  static auto* const counts = new std::map<std::string, int>;
  const std::lock_guard lock(*mutex);
  return (*counts)[text.hash] += more;
}

SharedSource with_kernel(Source source, NvccKernel kernel, FromSource from_source,
                         const std::string& hash) {
  kernel.from_source = from_source;
  kernel.text_hash = from_source != FromSource::none ? source.hash : "";
  source.nvcc = std::move(kernel);
  source.hash = hash;
  return std::make_shared<const Source>(std::move(source));
}

/// Has `described` speak of the addresses that variants hold, in place of the program's variables.
void take_slots(Signature& described, const Signature& inferred,
                const std::vector<std::string>& variables) {
  const std::vector<Named> own = std::exchange(described.globals, {});
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Type slot = inferred.types.at(inferred.globals.at(i).type);
    if (const auto named = std::ranges::find(own, source_name(variables[i]), &Named::name);
        named != own.end()) {
      slot.target = named->type;
    } else {
      described.types.push_back(inferred.types.at(slot.target));
      slot.target = static_cast<TypeId>(described.types.size() - 1);
    }
    described.types.push_back(std::move(slot));
    described.globals.push_back({address_slot(i), static_cast<TypeId>(described.types.size() - 1)});
  }
}

/// Throws Error, which says why the source is of no use.
Signature describe_if_same(Compiler& compiler, const Prepared& by_ptx, const Source& text,
                           const std::string& target, const Patience& patience) {
  const KernelSpec& spec = by_ptx.spec;
  const NvccKernel& kernel = spec.source->nvcc.value();
  const Deadline end = patience.deadline;
  if (count_slow_compiles(text, 0) >= most_slow_compiles || time_left(end) <= Seconds(0)) {
    throw CompileError("NVRTC takes too long over its file");
  }
  SharedBuild again;
  try {
    again = build_now(compiler, with_kernel(text, kernel, FromSource::all, spec.source->hash),
                      spec.pinned.baseline_recipe(), target, {end, patience.cancel});
  } catch (const CompileError&) {
    (void)count_slow_compiles(text, time_left(end) <= Seconds(0) ? 1 : 0);
    throw;
  }
  if (again->code != by_ptx.baseline->code) {
    throw CompileError("NVRTC makes other machine code of it than nvcc did");
  }
  Signature signature =
      compiler.describe(text, {kernel.name, kernel.options},
                        "sm_" + kernel.arch.substr(kernel.arch.find('_') + 1), patience.cancel);
  const auto size_of_named = [&](const Named& named) { return signature.types[named.type].size; };
  if (signature.fallback || !signature.ambiguity.empty() ||
      !std::ranges::equal(signature.parameters, by_ptx.baseline->traits.parameter_sizes, {},
                          size_of_named)) {
    throw CompileError("NVRTC does not give the types of its parameters");
  }
  take_slots(signature, by_ptx.signature, kernel.variables);
  return signature;
}

}  // namespace

Prepared prepare_routes(Engine& engine, KernelSpec spec, NvccKernel kernel,
                        const std::optional<Source>& text, const std::string& target,
                        const Patience& patience) {
  const ptx::Module module = ptx::parse(kernel.ptx);
  const ptx::Function* const entry = module.find(kernel.symbol);
  if (entry == nullptr) {
    throw CompileError("its PTX is damaged; build it again");
  }
  Prepared prepared{.signature = infer_signature(module, *entry, kernel.variables)};
  prepared.names_memory =
      std::ranges::any_of(ptx::each<ptx::Declaration>(module.items), [](const auto* variable) {
        return ptx::is_program_variable(*variable) && variable->has(".global");
      });
  const std::string hash = spec.source->hash;
  spec.source = with_kernel(*spec.source, kernel, FromSource::none, hash);
  const Seconds budget = spec.budget;
  const Patience for_source{
      std::min(patience.deadline, deadline_in(share_for_first_compiles * budget)), patience.cancel};
  // The program does not need it, and a variant would take as long again.
  prepared.baseline =
      build_now(engine.compiler(), spec.source, spec.pinned.baseline_recipe(), target,
                {deadline_in(std::max(budget / 2, Seconds(1))), patience.cancel});
  prepared.spec = std::move(spec);
  try {
    if (!text) {
      throw CompileError("its source could not be collected");
    }
    // A lambda's type has no name, and CUB's kernels lie in a namespace that is named for the
    // build.
    if (contains(kernel.name, "{") || contains(kernel.name, "CUB_")) {
      throw CompileError("NVRTC cannot be given its name");
    }
    prepared.signature = describe_if_same(engine.compiler(), prepared, *text, target, for_source);
    prepared.spec.source = with_kernel(*text, std::move(kernel), FromSource::where_it_helps, hash);
  } catch (const Error& error) {
    if (patience.is_cancelled()) {
      throw Declined::cancelled();
    }
    engine.log().debug(cat(prepared.spec.pinned.kernel,
                           ": its variants come from nvcc's PTX, since ",
                           first_error(error.what())));
  }
  return prepared;
}

}  // namespace hone
