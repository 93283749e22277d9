#include "tools/cli/stats/overview.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "tools/cli/report/wording.hpp"
#include "tools/cli/stats/names.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

constexpr std::size_t fewest_kernels = 5;
constexpr std::size_t most_kernels = 20;
constexpr double least_share = 0.01;
constexpr std::size_t most_notes_in_a_row = 3;
constexpr std::size_t longest_reason = 400;

std::string figure_text(double value, int decimals) {
  const double least = std::pow(10.0, -decimals);
  return value > 0 && value < least / 2 ? "<" + fixed(least, decimals) : fixed(value, decimals);
}

std::string runs_text(const ProgramStats& program, const std::set<std::string>& devices) {
  const std::string names = one_line(listed({devices.begin(), devices.end()}));
  std::string text = cat(counted(program.runs, "run"), names.empty() ? "" : " on ", names);
  if (const std::string date = reporting::date_text(program.last_run); !date.empty()) {
    text += cat(program.runs > 1 ? ", the last at " : ", at ", date);
  }
  return text;
}

/// How many of its kernels get a row of their own.
std::size_t kernels_that_matter(const ProgramStats& program) {
  const std::vector<KernelStats>& kernels = program.kernels;
  std::size_t count = std::min(kernels.size(), fewest_kernels);
  while (count < std::min(kernels.size(), most_kernels) &&
         program.share(kernels[count].totals) >= least_share) {
    ++count;
  }
  return count + 1 == kernels.size() ? count + 1 : count;
}

std::string note_on(const SizeClassStats& size) {
  if (!size.flags.empty()) {
    return size.speedup ? "" : "A winner has not been compared with the baseline in the program.";
  }
  return size.reason.empty() ? "The baseline runs."
                             : cat("The baseline runs: ",
                                   one_line(reporting::shortened(size.reason, longest_reason)),
                                   size.reason.ends_with('.') ? "" : ".");
}

/// Those of the costliest size classes, which come first.
void add_notes(OverviewRow& row, std::span<const SizeClassStats> sizes,
               std::vector<std::string>& notes) {
  for (const SizeClassStats& size : sizes) {
    std::string note = note_on(size);
    if (note.empty() || row.notes.size() == most_notes_in_a_row) {
      continue;
    }
    const std::size_t place = std::ranges::find(notes, note) - notes.begin();
    if (place == notes.size()) {
      notes.push_back(std::move(note));
    }
    if (std::ranges::count(row.notes, place) == 0) {
      row.notes.push_back(place);
    }
  }
  std::ranges::sort(row.notes);
}

void add_size_classes(Overview& overview, const KernelStats& kernel) {
  for (const SizeClassStats& size : kernel.size_classes) {
    OverviewRow row{
        .kind = OverviewRow::Kind::size_class,
        .label = one_line(cat(size.problem, size.flags.empty() ? "" : ": ", size.flags)),
        .totals = size.totals,
        .speedup = size.speedup,
        .with_tolerance = size.with_tolerance};
    add_notes(row, {&size, 1}, overview.notes);
    overview.rows.push_back(std::move(row));
  }
}

void add_kernel(Overview& overview, const KernelStats& kernel, const std::string& name, bool all) {
  const std::size_t sizes = kernel.size_classes.size();
  OverviewRow& row = overview.rows.emplace_back(
      OverviewRow{.label = sizes > 1 && !all ? cat(name, " (", sizes, " sizes)") : name,
                  .whole_name = one_line(kernel.kernel),
                  .device = overview.has_devices ? one_line(kernel.device) : "",
                  .totals = kernel.totals,
                  .speedup = kernel.speedup,
                  .with_tolerance = kernel.with_tolerance});
  overview.has_offers = overview.has_offers || kernel.with_tolerance;
  if (all) {
    add_size_classes(overview, kernel);
  } else {
    add_notes(row, kernel.size_classes, overview.notes);
  }
}

void add_rest(Overview& overview, std::span<const KernelStats> kernels) {
  OverviewRow row{.kind = OverviewRow::Kind::rest, .label = cat(kernels.size(), " more kernels")};
  for (const KernelStats& kernel : kernels) {
    row.totals += kernel.totals;
    add_notes(row, kernel.size_classes, overview.notes);
  }
  overview.rows.push_back(std::move(row));
}

}  // namespace

std::string Overview::seconds_text(double seconds) const { return figure_text(seconds, decimals); }

Overview overview_of(const ProgramStats& program, bool all) {
  std::set<std::string> devices;
  for (const KernelStats& kernel : program.kernels) {
    devices.insert(kernel.device);
  }
  const double seconds = program.totals.gpu_seconds;
  Overview overview{.runs = runs_text(program, devices),
                    .has_devices = devices.size() > 1,
                    .decimals = seconds < 10 ? 3 : (seconds < 100 ? 2 : 1)};
  const std::vector<std::string> names = distinct_names(program.kernels);
  const std::size_t shown = all ? program.kernels.size() : kernels_that_matter(program);
  for (std::size_t i = 0; i < shown; ++i) {
    add_kernel(overview, program.kernels[i], names[i], all);
  }
  if (shown < program.kernels.size()) {
    add_rest(overview, std::span(program.kernels).subspan(shown));
  }
  return overview;
}

std::string share_text(double share) { return figure_text(100 * share, 1) + "%"; }

std::string marks_text(const OverviewRow& row) {
  std::string numbers;
  for (const std::size_t place : row.notes) {
    numbers += cat(numbers.empty() ? "" : ",", place + 1);
  }
  return numbers.empty() ? "" : cat('[', numbers, ']');
}

}  // namespace hone::cli
