#include "tools/cli/output/json.hpp"
#include "tools/cli/output/json_value.hpp"

namespace hone::cli {
namespace {

Json with_totals(Json object, const Totals& totals) {
  object["launches"] = totals.launches;
  object["gpu_seconds"] = totals.gpu_seconds;
  object["tuning_seconds"] = totals.tuning_seconds;
  object["saved_seconds"] = totals.saved_seconds;
  return object;
}

/// Of a kernel or of a size class.
template <class Stats>
Json with_figures(Json names, const Stats& stats, const ProgramStats& program) {
  Json object = with_totals(std::move(names), stats.totals);
  object["share"] = program.share(stats.totals);
  object["speedup"] = or_null(stats.speedup);
  object["with_tolerance"] = or_null(stats.with_tolerance);
  return object;
}

Json kernel_stats_json(const KernelStats& kernel, const ProgramStats& program) {
  Json object = with_figures(
      {{"kernel", kernel.kernel}, {"source", kernel.source}, {"device", kernel.device}}, kernel,
      program);
  object["size_classes"] = array_of(kernel.size_classes, [&](const SizeClassStats& size) {
    return with_figures({{"id", size.id},
                         {"problem", size.problem},
                         {"flags", size.flags},
                         {"reason", size.reason}},
                        size, program);
  });
  return object;
}

}  // namespace

Json programs_json(const std::vector<ProgramStats>& programs) {
  return array_of(programs, [](const ProgramStats& program) {
    Json object = with_totals(
        {{"path", program.path}, {"runs", program.runs}, {"last_run", program.last_run}},
        program.totals);
    object["kernels"] = array_of(program.kernels, [&](const KernelStats& kernel) {
      return kernel_stats_json(kernel, program);
    });
    return object;
  });
}

std::string stats_json(const std::vector<ProgramStats>& programs) {
  return json_line({{"programs", programs_json(programs)}});
}

}  // namespace hone::cli
