#include "inspect/inspector.hpp"

#include <algorithm>

#include "cuda/device.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"
#include "tuning/steps/preparation.hpp"

namespace hone {
namespace {

std::vector<std::string> architectures(const InspectOptions& options, const Toolchain& toolchain,
                                       const Pinned& pinned) {
  std::vector<std::string> archs;
  for (const std::string& text : options.archs) {
    const int capability = parse_capability(text);
    if (std::ranges::count(toolchain.archs, capability) == 0) {
      std::vector<std::string> known(toolchain.archs.size());
      std::ranges::transform(toolchain.archs, known.begin(), [](int n) { return cat("sm_", n); });
      throw UnavailableError(cat("NVRTC ", toolchain.version, " cannot compile for ", text,
                                 "; it knows ", join(known, ", "),
                                 ". HONE_NVRTC can name another"));
    }
    const std::string arch = is_digit(text.back()) ? pinned.target_for(cat("sm_", capability))
                                                   : cat("sm_", capability, text.back());
    if (std::ranges::count(archs, arch) == 0) {
      archs.push_back(arch);
    }
  }
  try {
    return archs.empty()
               ? std::vector{pinned.target_for(cuda::current_device().architecture.name())}
               : archs;
  } catch (const UnavailableError&) {
    return {pinned.target_for("sm_90")};
  }
}

/// The compile axes alone, at the block that was asked for or else the baseline's.
Space space_for(Compiler& compiler, const KernelSpec& spec, const Signature& signature,
                const InspectOptions& options, const std::string& arch) {
  const auto space = [&](const Shape& shape) {
    const ShapeData data = shape.shared_bytes(options.shared_bytes).data();
    check_shape(data, spec.pinned.kernel);
    int compiled = 0;
    return prepare_space(
        compiler, spec, signature, arch,
        {nullptr, data, known_architecture(parse_capability(arch)), spec.tolerance}, compiled);
  };
  const std::int64_t block =
      options.block != 0 ? options.block : space(threads(1 << 20)).launch_info().block.count();
  return space(grid(4096, block));  // enough for the axes that regroup threads to make offers
}

void add_once(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::count(notes, note) == 0) {
    notes.push_back(note);
  }
}

}  // namespace

Inspection inspect(Engine& engine, KernelSpec spec, const InspectOptions& options) {
  Compiler& compiler = engine.compiler();
  const Toolchain toolchain = compiler.toolchain();
  const auto archs = architectures(options, toolchain, spec.pinned);
  const Signature signature =
      engine.describe(spec.source, spec.pinned.baseline_recipe(), archs.front());
  Inspection inspection{spec.pinned.kernel, spec.source->path(),
                        signature.fallback ? toolchain.nvcc : "NVRTC " + toolchain.version,
                        signature.public_parameters()};

  struct Job {
    InspectedVariant variant;
    std::future<Compiler::Output> output;
  };
  std::vector<Job> jobs;
  for (const std::string& arch : archs) {
    const Space space = space_for(compiler, spec, signature, options, arch);
    for (const Point& point : space.builds()) {
      const Variant variant = space.variant(point);
      const Geometry geometry = geometry_of(variant.launch, space.launch_info().shape);
      jobs.push_back({{.arch = arch,
                       .flags = space.flags(point),
                       .block = geometry.block.count(),
                       .is_baseline = changes(point) == 0},
                      compiler.start(spec.source, variant.recipe, arch)});
    }
    for (const std::string& note : space.notes()) {
      add_once(inspection.notes, note);
    }
  }

  for (std::size_t done = 0; done < jobs.size(); ++done) {
    engine.show_progress(inspection.kernel, done, jobs.size());
    InspectedVariant& variant = jobs[done].variant;
    try {
      const SharedBuild build = jobs[done].output.get().build;
      const auto same =
          std::ranges::find_if(inspection.variants, [&](const InspectedVariant& other) {
            return other.arch == variant.arch && other.code == build->code;
          });
      if (same != inspection.variants.end()) {
        ++same->flag_sets;
        continue;
      }
      variant.code = build->code;
      variant.resources = build->resources;
      variant.occupancy = occupancy(known_architecture(parse_capability(variant.arch)),
                                    build->resources, variant.block, options.shared_bytes);
      inspection.variants.push_back(variant);
    } catch (const CompileError& error) {
      inspection.notes.push_back(cat(variant.arch, ' ', variant.flags, ": ", error.what()));
    }
  }
  engine.show_progress(inspection.kernel, jobs.size(), jobs.size());
  return inspection;
}

}  // namespace hone
