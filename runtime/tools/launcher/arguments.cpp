#include "tools/launcher/arguments.hpp"

#include <algorithm>
#include <iterator>

#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::launcher {
namespace {

constexpr int max_file_depth = 15;

bool read_words(const Words& words, int depth, Arguments& to);

/// Its own reading of a file is the surest, so nvcc is left to it unless the file has something
/// that a step may need to leave out.
bool read_options_file(const std::string& path, int depth, Arguments& to) {
  // A pipe can be read only once.
  const auto text = depth < max_file_depth && is_file(path) ? read_file(path) : std::nullopt;
  Arguments inside;
  if (!text || !read_words(split_words(*text), depth + 1, inside)) {
    return false;
  }
  if (!contains(path, ",") && std::ranges::all_of(inside, [](const Argument& argument) {
        return argument.role == Role::setting || argument.role == Role::architecture ||
               argument.role == Role::options_file;
      })) {
    to.push_back({.name = "options-file", .role = Role::options_file, .words = {"-optf", path}});
    for (Argument& argument : inside) {
      argument.words.clear();
    }
  }
  std::ranges::move(inside, std::back_inserter(to));
  return true;
}

bool read_words(const Words& words, int depth, Arguments& to) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->empty() || *word == "-" || word->starts_with('@')) {
      return false;
    }
    if (!word->starts_with('-')) {
      to.push_back({.value = *word, .words = {*word}});
      continue;
    }
    const auto found = find_option(*word);
    if (!found) {
      to.push_back({.role = Role::setting, .value = *word, .words = {*word}});
      continue;
    }
    const Option& option = *found->option;
    Argument argument{
        option.name, option.role, option.takes, std::string(found->value.value_or("")), {*word}};
    if (option.role == Role::unserved || (option.takes == Takes::nothing && found->value)) {
      return false;
    }
    if (option.takes != Takes::nothing && !found->value) {
      if (++word == words.end()) {
        return false;
      }
      argument.value = *word;
      argument.words.push_back(*word);
    }
    if (option.role != Role::options_file) {
      to.push_back(std::move(argument));
    } else if (!std::ranges::all_of(items(argument), [&](const std::string& path) {
                 return read_options_file(path, depth, to);
               })) {
      return false;
    }
  }
  return true;
}

bool read_variable(std::string_view text, Arguments& to) {
  const std::size_t start = to.size();
  // nvcc has other rules for quoting here.
  const bool understood =
      text.find_first_of("\"\\") == std::string_view::npos && read_words(split_words(text), 0, to);
  for (std::size_t i = start; i < to.size(); ++i) {
    to[i].words.clear();
  }
  return understood;
}

/// An unknown option is the host compiler's if nvcc was told so. Otherwise it could mean anything.
bool adopt_unknown_options(Arguments& arguments) {
  const bool forwards = last(arguments, "forward-unknown-to-host-compiler") != nullptr ||
                        last(arguments, "forward-unknown-opts") != nullptr;
  for (Argument& argument : arguments) {
    if (argument.role == Role::setting && argument.name.empty()) {
      if (!forwards) {
        return false;
      }
      argument.name = "compiler-options";
    }
  }
  return true;
}

}  // namespace

std::optional<Arguments> read_arguments(const Words& words, std::string_view before,
                                        std::string_view after) {
  Arguments arguments;
  if (read_variable(before, arguments) && read_words(words, 0, arguments) &&
      read_variable(after, arguments) && adopt_unknown_options(arguments)) {
    return arguments;
  }
  return std::nullopt;
}

const Argument* last(const Arguments& arguments, std::string_view name) {
  const auto found = std::ranges::find(arguments.rbegin(), arguments.rend(), name, &Argument::name);
  return found != arguments.rend() ? &*found : nullptr;
}

Words items(const Argument& argument) {
  if (argument.takes == Takes::nothing || argument.takes == Takes::value ||
      argument.takes == Takes::path) {
    return {argument.value};
  }
  Words found;
  for (std::string& item : split_list(argument.value)) {
    if (argument.takes == Takes::tool_words) {
      std::ranges::move(split_words(item), std::back_inserter(found));
      continue;
    }
    if (argument.takes == Takes::paths) {
      std::erase(item, '"');
    }
    found.push_back(std::move(item));
  }
  return found;
}

}  // namespace hone::launcher
