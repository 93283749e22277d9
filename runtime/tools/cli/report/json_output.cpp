#include "tools/cli/report/json_output.hpp"

#include <nlohmann/json.hpp>

#include "hone/settings.hpp"
#include "support/text.hpp"
#include "tools/cli/output/offer_json.hpp"
#include "tools/cli/report/comparisons.hpp"
#include "tools/cli/report/contributions.hpp"
#include "tools/cli/report/rejections.hpp"
#include "tools/cli/report/wording.hpp"

namespace hone::cli::reporting {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson axes_json(const Record& record) {
  OrderedJson axes = OrderedJson::array();
  if (!has_speedup(record)) {
    return axes;
  }
  for (const Contribution& axis : contributions(record.report).axes) {
    axes.push_back(
        {{"axis", axis.axis},
         {"from", axis.from},
         {"to", axis.to},
         {"changed", axis.changed},
         {"evidence", name_of(axis.evidence)},
         {"speedup", axis.evidence == Evidence::none ? OrderedJson() : OrderedJson(axis.speedup)},
         {"pairs", axis.pairs}});
  }
  return axes;
}

OrderedJson record_json(const Record& record) {
  const Report& report = record.report;
  OrderedJson rejected = OrderedJson::array();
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
          {"precision",
           record.inspected ? OrderedJson() : OrderedJson(precision_text(report.tolerance))},
          {"variants", report.trials.size()},
          {"speedup", has_speedup(record) ? OrderedJson(report.speedup()) : OrderedJson()},
          {"with_tolerance", offer_json(report)},
          {"pin", has_winner(record) ? OrderedJson(report.pin()) : OrderedJson()},
          {"summary", join(summary(record), " ")},
          {"axes", axes_json(record)},
          {"rejections", rejected}};
}

}  // namespace

std::string findings_json(const std::vector<Record>& records, const std::string& path,
                          const std::string& format) {
  OrderedJson object{{"schema", 1},
                     {"output", path},
                     {"format", format},
                     {"tunings", OrderedJson::array()},
                     {"comparisons", OrderedJson::array()}};
  for (const Record& record : records) {
    object["tunings"].push_back(record_json(record));
  }
  for (const Comparison& comparison : comparisons(records)) {
    object["comparisons"].push_back({{"tunings", comparison.sides},
                                     {"same_problem", comparison.same_problem},
                                     {"warnings", comparison.warnings}});
  }
  return object.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace hone::cli::reporting
