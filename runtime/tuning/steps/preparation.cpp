#include "tuning/steps/preparation.hpp"

#include "compile/fallback.hpp"
#include "space/objection.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// Each of these would trap, fail or give garbage. To inspect one does no harm.
void check_launch_kind(const Build& baseline, const LaunchInfo& launch_info,
                       const std::string& kernel) {
  const Traits& traits = baseline.traits;
  const auto refuse_if = [&](bool condition, const std::string& why) {
    if (condition && launch_info.arguments) {
      throw ArgumentError(cat(kernel, " cannot be launched: ", why));
    }
  };
  const LaunchAttributes& attributes = launch_info.shape.attributes;
  refuse_if(traits.syncs_grid && !attributes.is_cooperative,
            "grid.sync() needs a cooperative launch. Use grid(blocks, block).cooperative()");
  refuse_if(traits.has_clusters && traits.cluster_blocks == 0 && !attributes.has_cluster(),
            "it needs a cluster launch. Use grid(blocks, block).cluster(size)");
  if (attributes.has_cluster()) {
    refuse_if(launch_info.architecture.capability < 90,
              cat("clusters need sm_90, but the GPU is ", launch_info.architecture.name()));
    refuse_if(traits.cluster_blocks != 0 && traits.cluster_blocks != attributes.cluster().count(),
              cat("its source gives a cluster ", counted(traits.cluster_blocks, "block"),
                  ", so leave cluster() out"));
  }
  refuse_if(traits.has_clusters && !launch_info.shape.block_is_fixed,
            "a cluster launch needs whole clusters, so use grid() and not threads()");
  const std::string objection = shape_objection(traits, launch_info.shape);
  refuse_if(!objection.empty(), objection);
}

}  // namespace

SharedSource source_of_variants(const KernelSpec& spec, const Build& baseline) {
  const Pinned& pinned = spec.pinned;
  const bool needs_source =
      !pinned.parameters.empty() || std::ranges::any_of(pinned.axes, [&](const Axis* axis) {
        const std::string* pin = pinned.pin_of(*axis);
        return pin != nullptr && *pin != axis->plain && axis->stage == Stage::wrapper;
      });
  if (!baseline.slow || needs_source ||
      4 * Seconds(baseline.slow->seconds) < Seconds(spec.budget)) {
    return spec.source;
  }
  return std::make_shared<const Source>(
      Source{.files = {{spec.source->path()}},
             .hash = hash_of(baseline.slow->ptx),
             .nvcc = NvccKernel{.ptx = baseline.slow->ptx,
                                .symbol = baseline.symbol,
                                .arch = baseline.slow->arch,
                                .options = pinned.baseline_recipe().options}});
}

SharedBuild build_now(Compiler& compiler, SharedSource source, Recipe recipe,
                      const std::string& target, const Patience& patience) {
  std::stop_source gives_up;
  const std::stop_callback on_cancel(patience.cancel, [&] { gives_up.request_stop(); });
  auto job = compiler.start(std::move(source), std::move(recipe), target, gives_up.get_token());
  if (!patience.sees_ready(job)) {
    gives_up.request_stop();
    throw CompileTimedOut();
  }
  return job.get().build;
}

Space prepare_space(Compiler& compiler, const KernelSpec& spec, const Signature& signature,
                    const std::string& target, LaunchInfo launch_info, int& compiled,
                    const std::stop_token& cancel) {
  const auto start = [&](const Recipe& recipe) {
    return compiler.start(spec.source, recipe, target, cancel);
  };
  const Deadline began = deadline_in({});
  std::stop_source gives_up;
  const auto give_up = [](std::stop_source* source) { source->request_stop(); };
  const std::unique_ptr<std::stop_source, decltype(give_up)> on_any_exit(&gives_up, give_up);
  const std::stop_callback on_cancel(cancel, [&] { gives_up.request_stop(); });
  const auto finish = [&](std::future<Compiler::Output>& job) {
    // A program's exit waits for this thread, and a worker that is starting looks for no cancel.
    if (!Patience{.cancel = cancel}.sees_ready(job) || cancel.stop_requested()) {
      throw Declined::cancelled();
    }
    const Compiler::Output output = job.get();
    compiled += output.was_compiled ? 1 : 0;
    return output.build;
  };
  Recipe recipe = spec.pinned.baseline_recipe();
  auto plain = start(recipe);
  recipe.wrapper = {.parameters = static_cast<std::uint32_t>(signature.parameters.size())};
  auto wrapped = launch_info.arguments && spec.pinned.may_wrap()
                     ? compiler.start(spec.source, recipe, target, gives_up.get_token())
                     : std::future<Compiler::Output>();
  launch_info.baseline = finish(plain);
  check_launch_kind(*launch_info.baseline, launch_info, spec.pinned.kernel);
  // An inspection knows a block only by its count of threads.
  if (const auto& required = launch_info.baseline->traits.required_block;
      required && !launch_info.arguments) {
    launch_info.shape.block = *required;
  }
  try {
    if (wrapped.valid() && source_of_variants(spec, *launch_info.baseline) == spec.source) {
      // It takes about as long as the plain one, unless it has sent the compiler into a loop.
      const Seconds allowed = std::max({Seconds(5), -time_left(began), Seconds(spec.budget) / 2});
      if (!Patience{deadline_in(allowed), cancel}.sees_ready(wrapped)) {
        gives_up.request_stop();
      }
      finish(wrapped);
    }
  } catch (const CompileError& error) {
    launch_info.wrap_obstacle = first_error(error.what());
  }

  // Pinned launch bounds are part of the baseline, and may be what lets it launch at all.
  if (const auto bounded = spec.pinned.wrapped_recipe(launch_info)) {
    auto job = start(*bounded);
    launch_info.baseline = finish(job);
  }
  // So are pinned passes. They come last, since they may depend on the block that the space picks.
  Space space(spec.pinned, std::move(launch_info));
  if (const Recipe rewritten = space.recipe(space.baseline()); !rewritten.passes.empty()) {
    auto job = start(rewritten);
    space.set_baseline(finish(job));
  }
  return space;
}

}  // namespace hone
