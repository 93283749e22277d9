#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>
#include <iterator>
#include <map>
#include <set>

#include "hone/error.hpp"
#include "support/io/files.hpp"
#include "support/io/output_file.hpp"
#include "support/table.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/commands/cache_lookup.hpp"
#include "tools/cli/output/json.hpp"
#include "tools/cli/output/precision.hpp"
#include "tools/cli/output/report_text.hpp"
#include "tools/cli/output/written_text.hpp"
#include "tools/cli/setup.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

constexpr const char* cache_footer =
    R"(The cache is the one that applications use; HONE_CACHE_DIR moves it.

Examples:
  hone cache list
  hone cache show nbody
  hone cache clear 3fa94c1e
  hone cache export kernels.hone)";

constexpr const char* list_footer = R"(Examples:
  hone cache list
  hone cache list kernels.hone
  HONE_CACHE_DIR=/shared/hone hone cache list --json)";

constexpr const char* show_footer =
    R"(--write is for programs that do not use hone. Each winner gets its cubin, a source file for
nvcc, and a text that says how to launch it and what it assumes.

Examples:
  hone cache show 3fa9
  hone cache show nbody --all
  hone cache show nbody --write tuned -I include)";

constexpr const char* clear_footer =
    R"(A kernel that could not be tuned is tried again once its record is removed. Read-only caches,
and files that hone did not write, are left alone.

Examples:
  hone cache clear
  hone cache clear 3fa9 nbody)";

constexpr const char* export_footer =
    R"(The file holds the winners' code, so a machine that imports it needs no compiler. It
replaces only an earlier export.

Examples:
  hone cache export kernels.hone
  hone cache export nbody.hone nbody)";

constexpr const char* import_footer =
    R"(An export holds code that will run, so import only what you trust.

Examples:
  hone cache import kernels.hone
  HONE_CACHE_DIR=/opt/app/cache hone cache import h100.hone a100.hone)";

std::string date_text(std::time_t seconds) {
  std::tm local{};
  std::array<char, 32> text{};
  if (localtime_r(&seconds, &local) == nullptr) {
    return "-";
  }
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &local)};
}

std::string untuned_text(const std::vector<CacheEntry>& entries) {
  std::string text;
  for (const CacheEntry& entry : entries) {
    if (const Report& report = entry.report; report.outcome == Outcome::untuned) {
      text += report.kernel + " at " + report.problem + " has only its baseline: " + report.reason +
              "\n";
    }
  }
  return text;
}

/// A pipe or a descriptor cannot be read back.
std::string untuned_text(const std::string& file) {
  return is_file(file) && !descriptor_named(file) ? untuned_text(entries_in_export(file)) : "";
}

/// The choices, and then the records of kernels that could not be tuned.
std::vector<CacheEntry> all_entries(const Service& service) {
  std::vector<CacheEntry> entries = service.cache_entries();
  std::ranges::move(service.untuned_entries(), std::back_inserter(entries));
  return entries;
}

/// Those that no choice has replaced.
std::vector<CacheEntry> untuned_in_force(const Service& service,
                                         const std::vector<CacheEntry>& choices) {
  std::vector<CacheEntry> untuned = service.untuned_entries();
  std::erase_if(untuned, [&](const CacheEntry& entry) {
    return std::ranges::count(choices, entry.id, &CacheEntry::id) > 0;
  });
  return untuned;
}

std::string offer_cell(const Report& report) {
  const std::optional<double> speedup = speedup_with_tolerance(report);
  if (!speedup) {
    return "";
  }
  const std::optional<double>& error = report.with_tolerance->error;
  return fixed(*speedup, 2) + "x" + (error ? " at error " + scientific(*error) : "");
}

std::string list_text(const std::vector<CacheEntry>& entries,
                      const std::vector<std::string>& directories) {
  const std::string where = directories.empty() ? "the cache" : listed(directories);
  if (entries.empty()) {
    return "No choices in " + where + "\n";
  }
  constexpr auto right = Table::Align::right;
  const bool has_offers = std::ranges::any_of(
      entries, [](const CacheEntry& entry) { return entry.report.with_tolerance.has_value(); });
  Table table({{"id"},
               {"kernel"},
               {"device"},
               {"problem"},
               {"precision"},
               {"time", right},
               {"speed-up", right},
               {has_offers ? "with a tolerance" : ""},
               {"tuned"},
               {""}});
  const std::size_t length = id_length(entries);
  for (const CacheEntry& entry : entries) {
    const Report& report = entry.report;
    table.add({entry.id.substr(0, length), report.kernel, report.device, report.problem,
               precision_name(report.tolerance), time_text(report.winner), speedup_text(report),
               offer_cell(report), date_text(entry.created), entry.read_only ? "read-only" : ""});
  }
  return table.text() + "\n" + counted(entries.size(), "choice") + " in " + where + "\n" +
         (has_offers
              ? "HONE_PRECISION states a tolerance; 'hone cache show ID' says which it takes\n"
              : "") +
         untuned_text(entries);
}

std::string entry_text(const CacheEntry& entry, std::size_t rows) {
  return entry.report.kernel + " in " + entry.report.source + "\nid " + entry.id + ", tuned " +
         date_text(entry.created) + "\n" + entry.path + " (" + byte_count(entry.bytes) +
         (entry.read_only ? ", read-only" : "") + ")\n" + report_text(entry.report, rows);
}

/// A kernel's name also finds sizes at which it has no winner. Those are an error only by
/// themselves.
std::vector<std::string> ids_to_write(const std::vector<CacheEntry>& entries) {
  std::vector<std::string> ids;
  for (const CacheEntry& entry : entries) {
    if (entry.report.outcome != Outcome::untuned) {
      ids.push_back(entry.id);
    }
  }
  return ids.empty() ? std::vector{entries.front().id} : ids;
}

// Looks all of them up first, so that one wrong word removes nothing.
Cleared remove_named(const Service& service, const std::vector<std::string>& words) {
  const std::vector<CacheEntry> entries = all_entries(service);
  std::map<std::string, CacheEntry> doomed;  // by path, since two words may name one
  for (const std::string& word : words) {
    std::vector<CacheEntry> found = look_up(entries, word);
    const std::string path = found.front().path;
    std::erase_if(found, [](const CacheEntry& entry) { return entry.read_only; });
    if (found.empty()) {
      throw Error("cannot remove " + path + ", which is in a read-only cache");
    }
    for (const CacheEntry& entry : found) {
      doomed.emplace(entry.path, entry);
    }
  }
  Cleared cleared;
  std::set<std::string> removed;  // a choice takes the untuned record of its id along
  for (const auto& [path, entry] : doomed) {
    if (removed.contains(entry.id) || service.remove_from_cache(entry.id)) {
      removed.insert(entry.id);
      ++(entry.report.outcome == Outcome::untuned ? cleared.untuned : cleared.choices);
      cleared.bytes += entry.bytes;
    }
  }
  return cleared;
}

Result list(const Given& given) {
  const Service service = open_service();
  const std::vector<CacheEntry> entries =
      given.has("FILE") ? entries_in_export(given.one("FILE")) : service.cache_entries();
  const std::vector<std::string>& directories =
      given.has("FILE") ? given.all("FILE") : service.settings().cache_dirs;
  const std::vector<CacheEntry> untuned =
      given.has("FILE") ? std::vector<CacheEntry>() : untuned_in_force(service, entries);
  return {given.json() ? cache_list_json(entries, untuned, directories)
                       : list_text(entries, directories) + untuned_text(untuned)};
}

Result show(const Given& given) {
  if (given.has("-I") && !given.has("--write")) {
    throw UsageError("-I goes with --write");
  }
  const Service service = open_service();
  std::vector<CacheEntry> entries = service.cache_entries();
  std::ranges::move(untuned_in_force(service, entries), std::back_inserter(entries));
  entries = look_up(entries, given.one("ID"));
  const std::vector<WrittenWinner> written =
      given.has("--write")
          ? service.write_winners(given.one("--write"), ids_to_write(entries), given.all("-I"))
          : std::vector<WrittenWinner>();
  if (given.json()) {
    return {cache_show_json(entries, written)};
  }
  if (!written.empty()) {
    std::cerr << written_warnings(written);
    return {written_text(written)};
  }
  std::vector<std::string> texts;
  texts.reserve(entries.size());
  for (const CacheEntry& entry : entries) {
    texts.push_back(entry_text(entry, given.has("--all") ? SIZE_MAX : default_rows));
  }
  return {join(texts, "\n")};
}

Result clear(const Given& given) {
  const Service service = open_service();
  const Cleared cleared =
      given.has("ID") ? remove_named(service, given.all("ID")) : service.clear_cache();
  const std::string untuned =
      cleared.untuned == 0 ? "" : " and " + counted(cleared.untuned, "untuned record");
  return {given.json() ? cleared_json(cleared)
                       : "Removed " + counted(cleared.choices, "choice") + untuned + " (" +
                             byte_count(cleared.bytes) + ")\n"};
}

Result export_choices(const Given& given) {
  const std::string& file = given.one("FILE");
  const bool is_stdout = takes_stdout(given, file);
  const Service service = open_service();
  const std::vector<CacheEntry> entries =
      given.has("ID") ? service.cache_entries() : std::vector<CacheEntry>();
  std::vector<std::string> ids;
  for (const std::string& word : given.all("ID")) {
    for (const CacheEntry& entry : look_up(entries, word)) {
      ids.push_back(entry.id);
    }
  }
  const std::size_t count = service.export_cache(file, ids);
  if (given.json()) {
    return {moved_json(count, file)};
  }
  const std::string text =
      "Exported " + counted(count, "choice") + " to " + file + "\n" + untuned_text(file);
  if (is_stdout) {
    std::cerr << text;
    return {};
  }
  return {text};
}

Result import_choices(const Given& given) {
  const Service service = open_service();
  std::size_t count = service.import_cache(given.one("FILE"));
  for (const std::string& file : given.all("MORE")) {
    count += service.import_cache(file);
  }
  const std::string& directory = service.settings().cache_dirs.front();
  return {given.json() ? moved_json(count, directory)
                       : "Imported " + counted(count, "choice") + " into " + directory + "\n"};
}

}  // namespace

Command cache_command() {
  using enum Option::Count;
  const std::string id = "The start of an id, or a kernel's name";
  return {.name = "cache",
          .summary = "List, show, remove, export or import the choices in the cache",
          .footer = cache_footer,
          .subcommands = {
              {"list",
               "List the choices, newest first",
               list_footer,
               {{"FILE", "", "An export, to list in place of the cache"}},
               list},
              {"show",
               "Show a choice with its trials, or write its winners out",
               show_footer,
               {{"ID", "", id, required},
                {"--all", "", "Show every trial, not only the fastest"},
                {"--write", "DIR", "Write the winners there, for a build without hone"},
                {"-I", "DIR", "With --write: the source's headers are here too", repeated}},
               show},
              {"clear",
               "Remove the choices named, or else all choices and compiled code",
               clear_footer,
               {{"ID", "", id, repeated}},
               clear},
              {"export",
               "Write the choices named, or else all, to one file",
               export_footer,
               {{"FILE", "", "The file to write", required}, {"ID", "", id, repeated}},
               export_choices},
              {"import",
               "Put an export's choices into the cache",
               import_footer,
               {{"FILE", "", "A file of 'hone cache export'", required},
                {"MORE", "", "More such files", repeated}},
               import_choices},
          }};
}

}  // namespace hone::cli
