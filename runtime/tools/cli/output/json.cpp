#include "tools/cli/output/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hone/version.hpp"
#include "tools/cli/output/explain.hpp"
#include "tools/cli/output/offer_json.hpp"

namespace hone::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;

// Paths and compiler messages need not be UTF-8.
std::string line(const Json& fields) {
  Json object{{"schema", schema}};
  object.update(fields);
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <class T, class Convert>
Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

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
          {"time_us", report.winner.time_us ? Json(*report.winner.time_us) : Json()},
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

}  // namespace

std::string inspection_json(const Inspection& inspection, const InspectOptions& options) {
  return line({{"kernel", inspection.kernel},
               {"source", inspection.source},
               {"compiler", inspection.compiler},
               {"dynamic_shared_bytes", options.shared_bytes},
               {"parameters", array_of(inspection.parameters, parameter_json)},
               {"variants", array_of(inspection.variants, variant_json)},
               {"notes", inspection.notes},
               {"summary", explain(inspection)}});
}

std::string kernels_json(const std::string& source, const std::vector<std::string>& kernels) {
  return line({{"source", source}, {"kernels", kernels}});
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
  Json settings = Json::object();
  for (const auto& [name, value] : diagnosis.settings) {
    settings[name] = value.empty() ? Json() : Json(value);
  }
  return line({{"version", version()},
               {"ok", std::ranges::all_of(diagnosis.checks, &Check::ok)},
               {"checks", array_of(diagnosis.checks, check_json)},
               {"warnings", diagnosis.warnings},
               {"settings", settings}});
}

std::string cache_list_json(const std::vector<CacheEntry>& entries,
                            const std::vector<CacheEntry>& untuned,
                            const std::vector<std::string>& directories) {
  return line({{"directories", directories},
               {"entries", array_of(entries, entry_json)},
               {"untuned", array_of(untuned, entry_json)}});
}

std::string cache_show_json(const std::vector<CacheEntry>& entries) {
  return line({{"entries", array_of(entries, full_entry_json)}});
}

std::string cleared_json(const Cleared& cleared) {
  return line(
      {{"choices", cleared.choices}, {"untuned", cleared.untuned}, {"bytes", cleared.bytes}});
}

std::string moved_json(std::size_t choices, const std::string& path) {
  return line({{"choices", choices}, {"path", path}});
}

std::string with_error(const std::string& object, const std::string& message) {
  Json fields = object.empty() ? Json::object() : Json::parse(object);
  fields["error"] = message;
  return line(fields);
}

}  // namespace hone::cli
