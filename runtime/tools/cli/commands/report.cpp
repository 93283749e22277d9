#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <sstream>
#include <system_error>
#include <utility>

#include "hone/error.hpp"
#include "support/io/output_file.hpp"
#include "support/text.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/output/analysis_json.hpp"
#include "tools/cli/report/comparisons.hpp"
#include "tools/cli/report/csv.hpp"
#include "tools/cli/report/inputs.hpp"
#include "tools/cli/report/page/html.hpp"
#include "tools/cli/report/page/page.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

using reporting::Material;
using reporting::Record;

constexpr const char* report_footer =
    R"(An INPUT is an id or kernel in the cache, another cache's directory, or a file ('-' for stdin)
with what 'hone tune', 'hone cache show' or 'hone inspect' prints with --json. With none, the
report covers the whole cache. One kernel on several GPUs or architectures is set side by side.
For a cache, the page starts with what 'hone stats' shows of those kernels.

Examples:
  hone report
  hone report nbody -o nbody.html
  hone report a100.json h100.json
  hone report ~/.cache/hone /mnt/cluster/hone --kernel 'wave*'
  hone report --csv -o trials.csv)";

struct Output {
  std::string path;
  std::string format;
};

Output output_of(const Given& given) {
  const std::string named = given.has("-o") ? given.one("-o") : "";
  const std::string format =
      given.has("--csv") || lowercase(named).ends_with(".csv") ? "csv" : "html";
  if (given.has("-o") && named.empty()) {
    throw UsageError("-o takes a file's name, or - for stdout");
  }
  if (named == "-" && given.json()) {
    throw UsageError("--json and '-o -' both need stdout; give -o a file's name");
  }
  const std::string path = named.empty() ? "hone-report." + format : named;
  for (const std::string& input : given.all("INPUT")) {
    if (std::error_code ignored; std::filesystem::equivalent(input, path, ignored)) {
      throw UsageError(path + " is an input, and would be overwritten; give -o another name");
    }
  }
  return {path, format};
}

void keep_matching(Material& material, const std::vector<std::string>& patterns) {
  const auto matches = [](const std::string& pattern, const std::string& kernel) {
    return matches_glob(pattern, kernel) || pattern == kernel.substr(0, kernel.find('<'));
  };
  for (const std::string& pattern : patterns) {
    if (!has_kernel(material, [&](const std::string& one) { return matches(pattern, one); })) {
      throw Error("no kernel in the input matches '" + pattern + "'");
    }
  }
  keep_kernels(material, [&](const std::string& kernel) {
    return std::ranges::any_of(patterns, [&](const auto& one) { return matches(one, kernel); });
  });
}

FileKind kind_of(const Output& output) {
  return output.format == "csv" ? FileKind{"a CSV file of 'hone report'", reporting::is_own_csv}
                                : FileKind{"a page of 'hone report'", reporting::is_own_page};
}

std::string document(const Output& output, const Material& material, bool all) {
  std::ostringstream out;
  if (output.format == "csv") {
    reporting::write_csv(out, material.records);
  } else {
    reporting::write_page(out, material, all);
  }
  return std::move(out).str();
}

std::string contents_text(const Material& material) {
  const std::vector<Record>& records = material.records;
  std::size_t variants = 0;
  std::size_t inspected = 0;
  for (const Record& record : records) {
    variants += record.report.trials.size();
    inspected += record.inspected ? 1 : 0;
  }
  const std::string programs =
      material.programs.empty() ? "" : counted(material.programs.size(), "program") + ", ";
  if (records.empty()) {
    return programs.empty() ? "there are no choices" : programs + "no choices";
  }
  std::vector<std::string> parts{counted(variants, "variant")};
  if (inspected > 0) {
    parts.insert(parts.begin(), counted(inspected, "inspected architecture"));
  }
  if (inspected < records.size()) {
    parts.insert(parts.begin(), counted(records.size() - inspected, "tuning"));
  }
  return programs + join(parts, ", ");
}

Result report(const Given& given) {
  const Output output = output_of(given);
  std::optional<OutputFile> file;
  if (output.path != "-" && !takes_stdout(given, output.path)) {
    file.emplace(output.path, kind_of(output));
  }
  Material material = reporting::gather(given.all("INPUT"));
  if (output.format == "csv") {
    material.programs.clear();  // its rows are trials
  }
  if (given.has("--kernel")) {
    keep_matching(material, given.all("--kernel"));
  }
  const std::vector<Record>& records = material.records;
  std::string text = document(output, material, given.has("--all"));
  if (file) {
    file->write(text);
  }
  for (const reporting::Comparison& comparison : reporting::comparisons(records)) {
    for (const std::string& warning : comparison.warnings) {
      const std::string& kernel = records[comparison.sides.front()].report.kernel;
      std::cerr << reporting::readable(cat("hone: warning: ", kernel, ": ", warning, '\n'));
    }
  }
  if (given.json()) {
    return {reporting::analysis_json(material, output.path, output.format)};
  }
  return {file ? cat("Wrote ", output.path, ": ", contents_text(material), '\n') : std::move(text)};
}

}  // namespace

Command report_command() {
  using enum Option::Count;
  return {"report",
          "Explain tunings in one HTML page, or list their trials as CSV; needs no GPU",
          report_footer,
          {{"INPUT", "", "Ids, kernels, JSON files, exports or cache directories", repeated},
           {"-o", "FILE", "Where to write, or - for stdout (default: hone-report.html or .csv)"},
           {"--csv", "", "Write a row for each trial; implied by -o NAME.csv"},
           {"--kernel", "PATTERN", "Keep only these kernels; takes * and ?", repeated},
           {"--all", "", "Put every variant on the page, however large it grows"}},
          report};
}

}  // namespace hone::cli
