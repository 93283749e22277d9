#include "tools/cli/output/analysis_json.hpp"

#include "hone/settings.hpp"
#include "support/text.hpp"
#include "tools/cli/output/json_value.hpp"
#include "tools/cli/report/comparisons.hpp"
#include "tools/cli/report/contributions.hpp"
#include "tools/cli/report/rejections.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

Json axes_json(const Record& record) {
  Json axes = Json::array();
  if (!has_speedup(record)) {
    return axes;
  }
  for (const Contribution& axis : contributions(record.report).axes) {
    axes.push_back({{"axis", axis.axis},
                    {"from", axis.from},
                    {"to", axis.to},
                    {"changed", axis.changed},
                    {"evidence", name_of(axis.evidence)},
                    {"speedup", axis.evidence == Evidence::none ? Json() : Json(axis.speedup)},
                    {"pairs", axis.pairs}});
  }
  return axes;
}

Json record_json(const Record& record) {
  const Report& report = record.report;
  Json rejected = Json::array();
  for (const Rejection& group : rejections(report)) {
    rejected.push_back({{"status", to_string(group.status)},
                        {"note", group.headline},
                        {"count", group.trials.size()}});
  }
  return {{"id", record.id},
          {"kernel", report.kernel},
          {"device", report.device},
          {"arch", report.arch},
          {"problem", report.problem},
          {"outcome", record.inspected ? "inspected" : to_string(report.outcome)},
          {"precision", record.inspected ? Json() : Json(precision_text(report.tolerance))},
          {"variants", report.trials.size()},
          {"speedup", has_speedup(record) ? Json(report.speedup()) : Json()},
          {"with_tolerance", offer_json(report)},
          {"pin", has_winner(record) ? Json(report.pin()) : Json()},
          {"summary", join(summary(record), " ")},
          {"axes", axes_json(record)},
          {"rejections", rejected}};
}

}  // namespace

std::string analysis_json(const Material& material, const std::string& path,
                          const std::string& format) {
  const std::vector<Record>& records = material.records;
  Json object{{"output", path},
              {"format", format},
              {"tunings", Json::array()},
              {"comparisons", Json::array()},
              {"programs", programs_json(material.programs)}};
  for (const Record& record : records) {
    object["tunings"].push_back(record_json(record));
  }
  for (const Comparison& comparison : comparisons(records)) {
    object["comparisons"].push_back({{"tunings", comparison.sides},
                                     {"same_problem", comparison.same_problem},
                                     {"warnings", comparison.warnings}});
  }
  return json_line(object);
}

}  // namespace hone::cli::reporting
