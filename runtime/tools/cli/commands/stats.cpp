#include <algorithm>
#include <filesystem>
#include <iterator>
#include <system_error>

#include "hone/error.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/output/stats_text.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/stats/names.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

constexpr const char* stats_footer =
    R"(The figures add up over a program's runs. A speed-up is one that was seen inside the program.

Examples:
  hone stats
  hone stats ./app --all
  hone stats --json)";

std::string nothing_recorded(const Service& service) {
  const std::vector<std::string>& directories = service.settings().cache_dirs;
  return cat("No program is recorded in ",
             directories.empty() ? "the cache" : one_line(listed(directories)),
             ".\nBuild one with 'hone nvcc' in place of nvcc and run it, or run one that uses the "
             "library\nwith HONE_MODE=auto.");
}

/// A word without a slash is a file name, or a link in this directory.
bool names_program(const std::string& word, const std::filesystem::path& program) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  // The program may have been deleted since it ran.
  const fs::path path = fs::weakly_canonical(fs::absolute(word, ignored), ignored);
  return program == word || program.filename() == word || program == path;
}

std::vector<ProgramStats> programs_named(const std::string& word, const Service& service) {
  const std::vector<ProgramStats> programs = service.stats();
  std::vector<ProgramStats> found;
  std::ranges::copy_if(programs, std::back_inserter(found), [&](const ProgramStats& program) {
    return names_program(word, program.path);
  });
  if (!found.empty()) {
    return found;
  }
  std::string message = cat("the cache has no program '", one_line(word), "'. ",
                            programs.empty() ? nothing_recorded(service) : "It has:");
  for (const ProgramStats& program : programs) {
    message += cat("\n  ", one_line(program.path));
  }
  throw Error(message);
}

Result show_stats(const Given& given) {
  const Service service = open_service();
  const std::vector<ProgramStats> programs =
      given.has("PROGRAM") ? programs_named(given.one("PROGRAM"), service) : service.stats();
  if (given.json()) {
    return {stats_json(programs)};
  }
  return {programs.empty() ? nothing_recorded(service) + '\n'
                           : stats_text(programs, given.has("--all"))};
}

}  // namespace

Command stats_command() {
  return {"stats",
          "Show where programs spend GPU time, and what hone spent and saved; needs no GPU",
          stats_footer,
          {{"PROGRAM", "", "A program's path or file name (default: all programs)"},
           {"--all", "", "List every kernel, with its size classes and their winners"}},
          show_stats};
}

}  // namespace hone::cli
