#include "tools/cli/report/comparisons.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "tools/cli/report/wording.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli::reporting {
namespace {

using Places = std::vector<std::size_t>;

Places first_of_each_gpu(const std::vector<Record>& records, const Places& places) {
  std::set<std::string> seen;
  Places firsts;
  for (const std::size_t place : places) {
    if (seen.insert(gpu_text(records[place])).second) {
      firsts.push_back(place);
    }
  }
  return firsts;
}

Comparison compare(const std::vector<Record>& records, Places sides) {
  std::set<std::string> problems;
  std::set<std::string> sources;
  std::set<double> tolerances;
  std::vector<std::string> sizes;
  for (const std::size_t side : sides) {
    const Record& record = records[side];
    sources.insert(std::filesystem::path(record.report.source).filename());
    if (!record.inspected) {
      problems.insert(record.report.problem);
      tolerances.insert(record.report.tolerance);
      sizes.push_back(record.report.problem + " on " + gpu_text(record));
    }
  }
  Comparison result{std::move(sides), problems.size() < 2};
  if (!result.same_problem) {
    result.warnings.push_back(
        "The problem sizes differ, so the times cannot be compared: " + join(sizes, "; ") + ".");
  }
  if (tolerances.size() > 1) {
    result.warnings.emplace_back("The precisions differ, so other variants could win.");
  }
  if (sources.size() > 1) {
    result.warnings.push_back("The sources differ: " + listed({sources.begin(), sources.end()}) +
                              ".");
  }
  return result;
}

std::vector<Places> tables_for(const std::vector<Record>& records, const Places& kernel) {
  Places measured;
  Places inspected;
  std::map<std::string, Places> by_problem;
  for (const std::size_t place : kernel) {
    if (records[place].inspected) {
      inspected.push_back(place);
    } else {
      measured.push_back(place);
      by_problem[records[place].report.problem].push_back(place);
    }
  }
  const Places all = records.size() == 2 ? measured : first_of_each_gpu(records, measured);
  std::vector<Places> tables;
  for (const auto& [problem, places] : by_problem) {
    if (Places sides = first_of_each_gpu(records, places); sides.size() > 1) {
      tables.push_back(std::move(sides));
    }
  }
  if (std::ranges::none_of(tables, [&](const Places& one) { return one.size() == all.size(); })) {
    tables.push_back(all);
  }
  for (Places& sides : tables) {
    sides.insert(sides.end(), inspected.begin(), inspected.end());
  }
  std::erase_if(tables, [](const Places& sides) { return sides.size() < 2; });
  return tables;
}

}  // namespace

std::vector<Comparison> comparisons(const std::vector<Record>& records) {
  std::map<std::string, Places> by_kernel;
  for (std::size_t place = 0; place < records.size(); ++place) {
    by_kernel[records[place].report.kernel].push_back(place);
  }
  std::vector<Comparison> found;
  for (const auto& [kernel, places] : by_kernel) {
    for (Places& sides : tables_for(records, places)) {
      found.push_back(compare(records, std::move(sides)));
    }
  }
  return found;
}

}  // namespace hone::cli::reporting
