#include "space/pins.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "hone/error.hpp"
#include "space/axis.hpp"
#include "space/pins_words.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Options whose value may be the next word. `becomes` starts the one word that NVRTC gets.
struct Spelling {
  std::string_view name;
  std::string_view long_name;
  std::string_view becomes;  // empty to drop it
};

/// So many at the start of the table take lists of macros or paths.
constexpr std::size_t list_options = 5;

constexpr std::array<Spelling, 24> valued_options{{
    {"D", "define-macro", "-D"},
    {"U", "undefine-macro", "-U"},
    {"I", "include-path", "-I"},
    {"isystem", "system-include", "--system-include="},
    {"include", "pre-include", "--pre-include="},
    {"std", "std", "--std="},
    {"Xptxas", "ptxas-options", "--ptxas-options="},
    {"arch", "gpu-architecture", ""},
    {"code", "gpu-code", ""},
    {"gencode", "generate-code", ""},
    {"Xcompiler", "compiler-options", ""},
    {"ccbin", "compiler-bindir", ""},
    {"o", "output-file", ""},
    {"x", "x", ""},
    {"l", "library", ""},
    {"L", "library-path", ""},
    {"Xlinker", "linker-options", ""},
    {"Xcudafe", "Xcudafe", ""},
    {"cudart", "cudart", ""},
    {"default-stream", "default-stream", ""},
    {"Werror", "Werror", ""},
    {"t", "threads", ""},
    {"MF", "dependency-output", ""},
    {"MT", "dependency-target-name", ""},
}};

/// Whether it is for the host's code or the link, or has no counterpart that NVRTC needs.
bool is_dropped_switch(std::string_view word, std::string_view body) {
  constexpr std::string_view names =
      " O0 O1 O2 O3 g c m64 shared compile forward-unknown-to-host-compiler fPIC pthread MD MMD MP"
      " generate-dependencies-with-compile generate-nonsystem-dependencies-with-compile res-usage"
      " resource-usage allow-unsupported-compiler ";
  // -Wp, and -Wa, are no warnings: they pass options on.
  const bool is_warning = word.starts_with("-W") && !contains(word, ",");
  const bool names_library =
      word.starts_with("-L") ||
      (word.starts_with("-l") && body != "lineinfo" && body != "lto" && !contains(body, "="));
  return names_library || is_warning ||
         (!contains(body, " ") && contains(names, cat(' ', body, ' ')));
}

/// The option that names macros or paths, if the word starts with one: -DX, -I or --pre-include=.
const Spelling* list_option(std::string_view word) {
  const auto lists = std::span(valued_options).first(list_options);
  const auto found = std::ranges::find_if(
      lists, [&](const Spelling& list) { return word.starts_with(list.becomes); });
  return found == lists.end() ? nullptr : &*found;
}

/// Whether it is NAME or NAME=value, and not the rest of something like pair<a,b> or F(a,b).
bool is_macro_item(std::string_view item) {
  const std::string_view name = item.substr(0, item.find('='));
  const auto count = [&](char c) { return std::ranges::count(item, c); };
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character) &&
         count('(') == count(')') && count('[') == count(']') && count('{') == count('}');
}

/// nvcc splits such a value at its commas. `written` is the word that ends with it, with its
/// quotes.
std::vector<std::string> list_items(const Spelling& list, const std::string& value,
                                    std::string_view written) {
  std::vector<std::string> items;
  std::ranges::transform(split_unquoted(written, ","), std::back_inserter(items), unquote);
  const std::size_t lead = unquote(written).size() - value.size();
  if (items.size() < 2 || items.front().size() <= lead) {
    return {value};
  }
  items.front().erase(0, lead);
  const bool names_macros = list.name == "D" || list.name == "U";
  return !names_macros || std::ranges::all_of(items, is_macro_item) ? items : std::vector{value};
}

/// Where the pattern's colon is: the first that is neither part of :: nor within the flags.
std::size_t pattern_end(std::string_view rule) {
  const bool starts_with_flag = unquote(rule).starts_with('-');
  for (std::size_t at = starts_with_flag ? none : rule.find(':'); at != none;
       at = rule.find(':', at + 2)) {
    if (rule.substr(at, 2) != "::") {
      return at;
    }
  }
  return none;
}

std::string axis_value(const Axis& axis, const std::string& text) {
  const auto value = text == searched ? text : axis.parse(text);
  if (!value) {
    throw SettingError(
        cat("found -", axis.name, '=', text, ", but it takes ", axis.takes, " or auto"));
  }
  return *value;
}

class WordReader {
 public:
  explicit WordReader(std::string_view flags) : words_(split_unquoted(flags, " \t\r\n")) {}

  Pins read() && {
    while (next_ < words_.size()) {
      read_option(unquote(words_[next_++]));
    }
    for (const Axis* axis : all_axes()) {
      if (const auto pin = pins_.axes.find(axis->name);
          pin != pins_.axes.end() && pin->second == "true") {
        for (const auto& [other, value] : axis->implies) {
          pins_.axes.emplace(other, value);
        }
      }
    }
    return std::move(pins_);
  }

 private:
  void read_option(const std::string& word) {
    if (word.size() < 2 || !word.starts_with('-')) {
      throw SettingError(cat("found '", word, "', but it takes flags such as '-ftz=false ",
                             "-maxrregcount=64' or 'kernel: -block=128; other*: -ftz=true'"));
    }
    const std::string_view body = std::string_view(word).substr(word.starts_with("--") ? 2 : 1);
    const std::string_view name = body.substr(0, body.find('='));
    const auto value = [&] {
      if (name.size() < body.size()) {
        return std::string(body.substr(name.size() + 1));
      }
      if (next_ == words_.size()) {
        throw SettingError(cat(word, " needs a value"));
      }
      return unquote(words_[next_++]);
    };
    const auto* const spelling = std::ranges::find_if(valued_options, [&](const Spelling& known) {
      return name == known.name || name == known.long_name;
    });
    if (name == rest_flag) {
      const std::string& rest = pins_.axes[std::string(name)] = value();
      if (rest != "baseline" && rest != searched) {
        throw SettingError(cat("found -rest=", rest, ", but it takes baseline or auto"));
      }
    } else if (const Axis* axis = find_axis(name)) {
      const bool is_bare = !axis->bare.empty() && name == body;
      pins_.axes[std::string(name)] =
          axis_value(*axis, is_bare ? std::string(axis->bare) : value());
    } else if (spelling != valued_options.end() && !spelling->becomes.empty()) {
      add_items(*spelling, value());
    } else if (spelling != valued_options.end()) {
      const std::string given = value();
      pins_.dropped.push_back(cat('-', name, '=', given));
      if (spelling->name == "Xcompiler") {
        read_host_options(given);
      }
    } else if (const Spelling* list = list_option(word)) {
      add_items(*list, word.substr(list->becomes.size()));
    } else if (body == "extended-lambda" || body == "expt-extended-lambda") {
      pins_.add_option("--extended-lambda");
    } else if (body == "expt-relaxed-constexpr") {
      pins_.add_option("--expt-relaxed-constexpr");
    } else if (word == "-fopenmp") {
      read_host_options(word);
    } else if (is_dropped_switch(word, body)) {
      pins_.dropped.push_back(word);
    } else {
      pins_.add_option(word);
    }
  }

  /// nvcc has the host's compiler preprocess the device's code too.
  void read_host_options(const std::string& text) {
    const auto words = split_unquoted(text, ", \t");
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string word = unquote(words[i]);
      for (const Spelling& list : std::span(valued_options).first(list_options)) {
        if (word.starts_with(cat('-', list.name))) {
          const std::string value = word.substr(list.name.size() + 1);
          add_valued(list, value.empty() && i + 1 < words.size() ? unquote(words[++i]) : value);
        }
      }
      if (word == "-fopenmp") {
        pins_.add_option("-D_OPENMP=201511");
      } else if (word == "-fshort-enums" || word == "-fshort-wchar" ||
                 word.starts_with("-fpack-struct") ||
                 word == (std::is_signed_v<char> ? "-funsigned-char" : "-fsigned-char")) {
        throw SettingError(cat("found ", word, ", which changes types in a way that NVRTC cannot"));
      }
    }
  }

  /// Of the last word that was read.
  void add_items(const Spelling& spelling, const std::string& value) {
    const bool is_list = list_option(spelling.becomes) != nullptr;
    for (const std::string& item :
         is_list ? list_items(spelling, value, words_[next_ - 1]) : std::vector{value}) {
      add_valued(spelling, item);
    }
  }

  void add_valued(const Spelling& spelling, const std::string& value) {
    for (const Axis* axis : all_axes()) {
      const std::string_view option =
          std::string_view(value).substr(std::min(value.find_first_not_of('-'), value.size()));
      if (axis->is_ptxas_option && spelling.name == "Xptxas" &&
          option.starts_with(cat(axis->name, '='))) {
        if (const auto pin = axis->parse(option.substr(axis->name.size() + 1))) {
          pins_.axes[std::string(axis->name)] = *pin;
          return;
        }
      }
    }
    // Joined to -I or -D, such a value would be read back as another, or take the next word.
    const bool is_ambiguous =
        !spelling.becomes.ends_with('=') && (value.empty() || value.starts_with('='));
    if (is_ambiguous && spelling.becomes != "-I") {
      throw SettingError(cat(spelling.becomes, " needs a macro's name, but has '", value, "'"));
    }
    pins_.add_option(cat(spelling.becomes, is_ambiguous ? "./" : "", value));
  }

  std::vector<std::string_view> words_;  ///< with their quotes
  std::size_t next_ = 0;
  Pins pins_;
};

/// Two options with the same target cannot both hold.
std::string_view option_target(std::string_view option) {
  if (option.starts_with("-D") || option.starts_with("-U")) {
    return option.substr(2, option.find_first_of("=(") - 2);
  }
  return option.starts_with("--std=") ? "--std" : option;
}

std::string without_spaces(std::string_view text) {
  std::string packed(text);
  std::erase_if(packed, is_space);
  return packed;
}

}  // namespace

void Pins::add_option(const std::string& option) {
  const auto same = std::ranges::find(options, option_target(option), option_target);
  if (same == options.end()) {
    options.push_back(option);
  } else {
    *same = option;
  }
}

void Pins::add(const Pins& stronger) {
  for (const auto& [name, value] : stronger.axes) {
    axes[name] = value;
  }
  for (const std::string& option : stronger.options) {
    add_option(option);
  }
  dropped.insert(dropped.end(), stronger.dropped.begin(), stronger.dropped.end());
}

bool FlagRule::matches(std::string_view kernel) const {
  const std::string wanted = without_spaces(pattern);
  const std::string whole = without_spaces(kernel);
  // A name may start with a cast, which picks an overload.
  std::string_view scoped = whole;
  scoped.remove_prefix(scoped.starts_with('(') ? scoped.rfind(')') + 1 : 0);
  scoped = scoped.substr(0, scoped.find('<'));
  return pattern.empty() || matches_glob(wanted, whole) || matches_glob(wanted, scoped) ||
         matches_glob(wanted, scoped.substr(scoped.rfind(':') + 1));
}

std::vector<FlagRule> parse_flags(std::string_view text, std::string_view origin) {
  try {
    if (text.find('\0') != none) {
      throw SettingError("found a zero byte, which no flag can hold");
    }
    std::vector<FlagRule> rules;
    for (const std::string_view rule : split_unquoted(text, ";")) {
      const std::size_t colon = pattern_end(rule);
      rules.push_back({std::string(colon == none ? "" : trim(rule.substr(0, colon))),
                       WordReader(rule.substr(colon + 1)).read()});
    }
    return rules;
  } catch (const SettingError& error) {
    throw SettingError(cat(origin, ": ", error.what()));
  }
}

Pins pins_for(const std::vector<FlagRule>& rules, std::string_view kernel) {
  Pins pins;
  for (const FlagRule& rule : rules) {
    if (rule.pattern.empty() || (!kernel.empty() && rule.matches(kernel))) {
      pins.add(rule.pins);
    }
  }
  return pins;
}

std::string quote_flag(const std::string& flag) {
  const Spelling* list = list_option(flag);
  if (flag.find_first_of(" \t\r\n\f\v;'\"\\") == none &&
      (list == nullptr || list_items(*list, flag.substr(list->becomes.size()), flag).size() == 1)) {
    return flag;
  }
  std::string quoted = "'";
  for (const char c : flag) {
    quoted += c == '\'' ? "'\\''" : cat(c);
  }
  return quoted + '\'';
}

}  // namespace hone
