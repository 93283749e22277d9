#include "bench/output.hpp"

#include <cmath>
#include <iomanip>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

namespace hone::bench {
namespace {

std::string fixed(std::optional<double> value, int decimals) {
  if (!value) {
    return "-";
  }
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << *value;
  return text.str();
}

std::string one_digit(std::optional<double> value) {
  if (!value) {
    return "-";
  }
  std::ostringstream text;
  text << std::setprecision(1) << *value;
  return text.str();
}

bool has_times(const Report& report) { return report.baseline.time_us && report.winner.time_us; }

std::string changed_flags(const Report& report) {
  std::istringstream baseline(report.baseline.flags);
  const std::set<std::string> unchanged(std::istream_iterator<std::string>(baseline), {});
  std::istringstream winner(report.winner.flags);
  std::string changed;
  for (std::string flag; winner >> flag;) {
    if (!unchanged.contains(flag)) {
      changed += (changed.empty() ? "" : " ") + flag;
    }
  }
  return changed.empty() ? "baseline" : "`" + changed + "`";
}

std::string row(const Result& result) {
  const Report& report = result.report;
  const std::vector<std::string> cells{"`" + report.kernel + "`",
                                       result.problem,
                                       fixed(report.baseline.time_us, 1),
                                       fixed(report.winner.time_us, 1),
                                       has_times(report) ? fixed(report.speedup(), 2) + "x" : "-",
                                       changed_flags(report),
                                       one_digit(report.winner.error),
                                       std::to_string(report.compiled),
                                       std::to_string(report.timed),
                                       fixed(report.seconds, 2),
                                       report.from_cache() ? "yes" : "no"};
  std::string line = "|";
  for (const std::string& cell : cells) {
    line += " " + cell + " |";
  }
  return line + "\n";
}

std::string mean_line(const std::vector<Result>& results) {
  double log_sum = 0;
  int count = 0;
  for (const Result& result : results) {
    if (has_times(result.report)) {
      log_sum += std::log(result.report.speedup());
      ++count;
    }
  }
  if (count == 0) {
    return "No kernel was timed.\n";
  }
  return "Geometric mean of the speed-up over " + std::to_string(count) +
         (count == 1 ? " kernel: **" : " kernels: **") + fixed(std::exp(log_sum / count), 2) +
         "x**.\n";
}

std::string notes(const std::vector<Result>& results) {
  std::string list;
  for (const Result& result : results) {
    if (result.mismatch) {
      list += "- `" + result.report.kernel + "` is **wrong**: " + *result.mismatch + "\n";
    }
    if (!result.report.reason.empty()) {
      list += "- `" + result.report.kernel + "`: " + result.report.reason + "\n";
    }
  }
  return list.empty() ? list : "\n" + list;
}

}  // namespace

std::string to_markdown(const Machine& machine, const std::vector<Result>& results) {
  std::string text =
      "- GPU: " + machine.gpu + "\n- Driver: " + machine.driver + "\n- Compiler: " + machine.nvrtc +
      "\n\n| kernel | problem | baseline (us) | winner (us) | speed-up | flags that differ | error "
      "| compiled | timed | to tune (s) | from cache |\n"
      "|---|---|--:|--:|--:|---|--:|--:|--:|--:|---|\n";
  for (const Result& result : results) {
    text += row(result);
  }
  return text + "\n" + mean_line(results) + notes(results);
}

std::string to_json(const Machine& machine, const std::vector<Result>& results) {
  using Json = nlohmann::json;
  Json kernels = Json::array();
  for (const Result& result : results) {
    kernels.push_back({{"problem", result.problem},
                       {"mismatch", result.mismatch ? Json(*result.mismatch) : Json()},
                       {"report", Json::parse(hone::to_json(result.report))}});
  }
  const Json all{{"schema", 1},
                 {"gpu", machine.gpu},
                 {"driver", machine.driver},
                 {"nvrtc", machine.nvrtc},
                 {"kernels", kernels}};
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace hone::bench
