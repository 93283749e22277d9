#include "tools/cli/output/json.hpp"

#include <algorithm>
#include <iterator>

#include "hone/version.hpp"
#include "tools/cli/formats/problem_launch.hpp"
#include "tools/cli/output/explain.hpp"
#include "tools/cli/output/json_value.hpp"

namespace hone::cli {
namespace {

Json parameter_json(const Parameter& parameter) {
  return {{"name", parameter.name}, {"type", parameter.type}, {"size", parameter.size}};
}

Json variant_json(const InspectedVariant& variant) {
  return {{"arch", variant.arch},
          {"flags", variant.flags},
          {"baseline", variant.is_baseline},
          {"registers", variant.resources.registers},
          {"spill_bytes", variant.resources.spill_bytes},
          {"stack_bytes", variant.resources.stack_bytes},
          {"shared_bytes", variant.resources.shared_bytes},
          {"code", variant.code},
          {"flag_sets", variant.flag_sets},
          {"block", variant.block},
          {"occupancy", variant.occupancy.fraction()},
          {"blocks", variant.occupancy.blocks},
          {"warps", variant.occupancy.warps},
          {"max_warps", variant.occupancy.max_warps},
          {"limits", variant.occupancy.limits}};
}

Json check_json(const Check& check) {
  return {{"name", check.name}, {"ok", check.ok}, {"found", check.found}, {"advice", check.advice}};
}

Json entry_json(const CacheEntry& entry) {
  const Report& report = entry.report;
  return {{"id", entry.id},
          {"kernel", report.kernel},
          {"source", report.source},
          {"device", report.device},
          {"arch", report.arch},
          {"problem", report.problem},
          {"precision", precision_text(report.tolerance)},
          {"flags", report.winner.flags},
          {"time_us", or_null(report.winner.time_us)},
          {"speedup", report.winner.time_us ? Json(report.speedup()) : Json()},
          {"with_tolerance", offer_json(report)},
          {"created", entry.created},
          {"path", entry.path},
          {"bytes", entry.bytes},
          {"read_only", entry.read_only}};
}

Json full_entry_json(const CacheEntry& entry) {
  Json object = entry_json(entry);
  object["report"] = Json::parse(to_json(entry.report));
  return object;
}

Json written_json(const WrittenWinner& winner) {
  return {{"id", winner.id},
          {"guard", winner.guard},
          {"statement", winner.statement},
          {"code", winner.code},
          {"symbol", winner.symbol},
          {"source", winner.source.empty() ? Json() : Json(winner.source)},
          {"nvcc_flags", winner.nvcc_flags},
          {"only_in_code", winner.only_in_code},
          {"warnings", winner.warnings}};
}

Json json_of(const expr::Value& value) {
  return value.string ? Json(*value.string) : Json::parse(source_text(value));
}

}  // namespace

std::string inspection_json(const Inspection& inspection, const InspectOptions& options) {
  return json_line({{"kernel", inspection.kernel},
                    {"source", inspection.source},
                    {"compiler", inspection.compiler},
                    {"dynamic_shared_bytes", options.shared_bytes},
                    {"parameters", array_of(inspection.parameters, parameter_json)},
                    {"variants", array_of(inspection.variants, variant_json)},
                    {"notes", inspection.notes},
                    {"summary", explain(inspection)}});
}

std::string kernels_json(const std::string& source, const std::vector<std::string>& kernels) {
  return json_line({{"source", source}, {"kernels", kernels}});
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
  Json settings = Json::object();
  for (const auto& [name, value] : diagnosis.settings) {
    settings[name] = value.empty() ? Json() : Json(value);
  }
  return json_line({{"version", version()},
                    {"ok", std::ranges::all_of(diagnosis.checks, &Check::ok)},
                    {"checks", array_of(diagnosis.checks, check_json)},
                    {"warnings", diagnosis.warnings},
                    {"settings", settings}});
}

std::string cache_list_json(const std::vector<CacheEntry>& entries,
                            const std::vector<CacheEntry>& untuned,
                            const std::vector<std::string>& directories) {
  return json_line({{"directories", directories},
                    {"entries", array_of(entries, entry_json)},
                    {"untuned", array_of(untuned, entry_json)}});
}

std::string cache_show_json(const std::vector<CacheEntry>& entries,
                            const std::vector<WrittenWinner>& written) {
  return json_line({{"entries", array_of(entries, full_entry_json)},
                    {"written", array_of(written, written_json)}});
}

std::string cleared_json(const Cleared& cleared) {
  return json_line(
      {{"choices", cleared.choices}, {"untuned", cleared.untuned}, {"bytes", cleared.bytes}});
}

std::string moved_json(std::size_t choices, const std::string& path) {
  return json_line({{"choices", choices}, {"path", path}});
}

std::string replay_json(const RecordedSpace& space, const Replay& run, std::int64_t seed) {
  Json best;
  for (std::size_t d = 0; d < run.best.size(); ++d) {
    best[space.parameters[d].name] = space.parameters[d].values[run.best[d]];
  }
  return json_line({{"configurations", space.times_ms.size()},
                    {"seed", seed},
                    {"evaluations", run.evaluations},
                    {"failures", run.failures},
                    {"best_ms", or_null(run.best_ms)},
                    {"optimum_ms", space.optimum_ms},
                    {"score", score(space, run)},
                    {"best", best},
                    {"best_at", run.best_ms ? Json(run.best_at) : Json()},
                    {"search_seconds", run.search_seconds}});
}

std::string problem_json(const Problem& problem, std::uint64_t count, const expr::List& baseline) {
  Json object{{"kernel", problem.kernel}, {"source", problem.kernel_file.string()},
              {"configurations", count},  {"parameters", Json::array()},
              {"baseline", nullptr},      {"warnings", problem.warnings}};
  for (const ProblemParameter& parameter : problem.parameters) {
    Json values = Json::array();
    std::ranges::transform(parameter.values, std::back_inserter(values), json_of);
    object["parameters"].push_back({{"name", parameter.name}, {"values", values}});
  }
  if (count != 0) {
    const auto shape = shape_of(problem, baseline).data();
    object["baseline"] = Json::object();
    for (std::size_t i = 0; i < baseline.size(); ++i) {
      object["baseline"][problem.parameters[i].name] = json_of(baseline[i]);
    }
    object["grid"] = {shape.extent.x, shape.extent.y, shape.extent.z};
    object["block"] = {shape.block.x, shape.block.y, shape.block.z};
    object["shared_bytes"] = shape.shared_bytes;
  }
  return json_line(object);
}

std::string with_error(const std::string& object, const std::string& message) {
  Json fields = object.empty() ? Json::object() : Json::parse(object);
  fields["error"] = message;
  return json_line(fields);
}

}  // namespace hone::cli
