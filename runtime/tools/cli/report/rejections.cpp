#include "tools/cli/report/rejections.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/text.hpp"
#include "tools/cli/report/flags.hpp"
#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {
namespace {

// A compiler may warn before it fails.
std::string_view headline_of(std::string_view note) {
  const std::vector<std::string_view> lines = hone::split(trim(note), '\n');
  const auto error =
      std::ranges::find_if(lines, [](std::string_view line) { return contains(line, "error"); });
  return trim(error != lines.end() ? *error : lines.front());
}

// Digits within a name stay, since `out1` and `out2` are different arrays.
std::string without_numbers(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; at < line.size();) {
    if (is_digit(line[at]) && (at == 0 || !is_word_character(line[at - 1]))) {
      at = line.find_first_not_of("0123456789abcdefx.+-", at);
      text += '#';
    } else {
      text += line[at++];
    }
  }
  return text;
}

}  // namespace

std::vector<Rejection> rejections(const Report& report) {
  std::vector<Rejection> groups;
  std::map<std::pair<Status, std::string>, std::size_t> places;
  for (const Trial& trial : report.trials) {
    if (!is_rejected(trial)) {
      continue;
    }
    const std::string_view headline = headline_of(trial.note);
    const auto [place, is_new] =
        places.try_emplace({trial.status, without_numbers(headline)}, groups.size());
    if (is_new) {
      groups.push_back(
          {trial.status, std::string(headline), {}, changed_words(trial, report.baseline)});
    }
    Rejection& group = groups[place->second];
    group.trials.push_back(&trial);
    if (!group.shared.empty()) {
      const std::vector<std::string_view> words = flag_words(trial.flags);
      std::erase_if(group.shared,
                    [&](std::string_view word) { return std::ranges::count(words, word) == 0; });
    }
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Rejection& group) { return group.trials.size(); });
  return groups;
}

}  // namespace hone::cli::reporting
