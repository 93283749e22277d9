#include "source/gather.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>
#include <set>

#include "hone/error.hpp"
#include "source/has_include.hpp"
#include "source/known_headers.hpp"
#include "source/lexing.hpp"
#include "source/own_headers.hpp"
#include "source/std_headers/system_macros.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pre_include = "--pre-include=";
constexpr std::string_view system_include = "--system-include=";
constexpr std::size_t max_path = 256;

/// Whether a macro that stringizes its argument could make a header's name of it.
bool is_bare_path(std::string_view text) {
  return text.size() < max_path && !text.empty() && std::ranges::all_of(text, [](char c) {
           return is_word_character(c) || contains("./-+", std::string_view(&c, 1));
         });
}

/// Where a file lies.
struct Home {
  fs::path directory;
  /// The include directory, from 1, at which its #include_next starts. 0 for the main file.
  std::size_t next = 0;
};

/// A header's file, or the key of one in memory.
struct Found {
  fs::path path;
  bool is_given = false;
  std::size_t next = 0;
};

class Gatherer {
 public:
  Gatherer(const SourceOrigin& origin, const std::vector<std::string>& options) : origin_(origin) {
    add_directories(options);
    for (const std::string& option : options) {
      if (option.starts_with("-D")) {
        note_macro(option.substr(std::min(option.find('='), option.size())));
      }
    }
    add(origin.path, origin.text, {origin.is_file ? fs::path(origin.path).parent_path() : "."});
    if (origin.is_file) {
      known_.emplace(identity(origin.path), 0);
    }
    for (const std::string& option : options) {
      if (option.starts_with(pre_include)) {
        const std::string name = option.substr(pre_include.size());
        prologue_ += cat("#include \"", resolve(cat('"', name, '"'), {"."}).value_or(name), "\"\n");
      }
    }
  }

  Source run() && {
    for (std::size_t next = 0; next < source_.files.size();) {
      rewrite(next++);
      if (next == source_.files.size()) {
        resolve_macros();
      }
      if (next == source_.files.size()) {
        answer_tests();
        resolve_macros();
      }
    }
    add_aliases();
    if (!prologue_.empty()) {
      source_.files.front().text.insert(0, prologue_ + "#line 1\n");
    }
    Hasher hasher;
    for (const SourceFile& file : source_.files) {
      hasher.add(file.text);
    }
    for (const auto& [alias, name] : source_.aliases) {
      hasher.add(alias).add(name);
    }
    standard::hash_system_facts(source_, hasher);
    source_.hash = hasher.digest();
    return std::move(source_);
  }

 private:
  static std::string identity(const fs::path& path) {
    std::error_code ignored;
    const fs::path real = fs::canonical(path, ignored);
    return real.empty() ? path : real;
  }

  /// Those of -isystem come after all of -I, even where -I names one too.
  void add_directories(const std::vector<std::string>& options) {
    std::vector<std::string> system;
    for (const std::string& option : options) {
      if (option.starts_with("-I")) {
        directories_.push_back(option.substr(2));
      } else if (option.starts_with(system_include)) {
        system.push_back(option.substr(system_include.size()));
      }
    }
    for (const std::string& directory : system) {
      std::erase_if(directories_, [real = identity(directory)](const std::string& other) {
        return identity(other) == real;
      });
    }
    directories_.insert(directories_.end(), system.begin(), system.end());
    std::ranges::copy_if(directories_, std::back_inserter(source_.toolkit_dirs), holds_toolkit);
  }

  void add(const std::string& path, std::string_view bytes, Home home) {
    bytes_ += bytes.size();
    if (bytes_ > max_source_bytes) {
      throw CompileError(cat(origin_.path, " is too large: with its headers it holds more than ",
                             byte_count(max_source_bytes), ". Move the kernel to a smaller file"));
    }
    source_.files.push_back({path, normalize_text(bytes, path)});
    homes_.push_back(std::move(home));
  }

  /// The name under which NVRTC will find the header, if it is the user's.
  std::optional<std::string> resolve(std::string_view token, const Home& home,
                                     bool is_next = false) {
    const auto [entry, is_new] =
        resolved_.try_emplace(cat(is_next ? home.next : 0, token, home.directory.native()));
    if (const auto found = is_new ? search(token, home, is_next) : std::nullopt) {
      entry->second = header_name(read(*found));
    }
    return entry->second;
  }

  [[nodiscard]] std::optional<Found> search(std::string_view token, const Home& home,
                                            bool is_next) const {
    const std::string name(token.substr(1, token.size() - 2));
    if (is_hones_own(name)) {
      return std::nullopt;
    }
    // In the main file, #include_next is #include.
    const std::size_t first = is_next ? home.next : 0;
    for (const std::string& key : {(home.directory / name).lexically_normal().string(), name}) {
      if (first == 0 && origin_.headers.contains(key)) {
        return Found{key, true, 1};
      }
    }
    if (name.starts_with('/') || (first == 0 && token.starts_with('"'))) {
      if (const fs::path path = home.directory / name; is_file(path)) {
        return is_cudas_own(home.directory, name) ? std::nullopt
                                                  : std::optional(Found{path, false, 1});
      }
    }
    for (std::size_t i = std::max<std::size_t>(first, 1); i <= directories_.size(); ++i) {
      if (const fs::path path = fs::path(directories_[i - 1]) / name; is_file(path)) {
        return is_cudas_own(directories_[i - 1], name) ? std::nullopt
                                                       : std::optional(Found{path, false, i + 1});
      }
    }
    return std::nullopt;
  }

  /// Returns the file's index.
  std::size_t read(const Found& found) {
    const auto& [path, is_given, next] = found;
    const auto [entry, is_new] =
        known_.emplace(is_given ? "given:" + path.native() : identity(path), source_.files.size());
    if (is_new) {
      const auto bytes = is_given ? origin_.headers.at(path) : read_file(path);
      if (!bytes) {
        throw CompileError(cat("cannot read ", path.string(), ": ", system_error_text()));
      }
      add(is_given ? path : path.lexically_normal(), *bytes, {path.parent_path(), next});
    }
    return entry->second;
  }

  /// `#include MACRO` cannot be followed, so any header that a macro spells out may be needed.
  void note_macro(std::string_view body) {
    const std::size_t start = body.find_first_of("\"<");
    note_header(header_token(body.substr(std::min(start, body.size()))));
    note_bare_paths(body);
  }

  /// Such as the cfg.h of QUOTE(cfg.h).
  void note_bare_paths(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t end = std::min(text.find_first_of(" \t(),=", at), text.size());
      const std::string_view piece = text.substr(at, end - at);
      if (contains(piece, ".") && is_bare_path(piece) && !parse_real(piece)) {
        note_header(cat('"', piece, '"'));
      }
      at = end + 1;
    }
  }

  void note_header(std::string_view token) {
    if (!token.empty() && macros_.emplace(token).second) {
      new_macros_.emplace(token);
    }
  }

  void note_computing(const Home& home) {
    if (std::ranges::find(computing_homes_, home.directory) == computing_homes_.end()) {
      computing_homes_.push_back(home.directory);
    }
  }

  /// The search starts beside the file with the #include, wherever the macro was defined.
  void resolve_macros() {
    const bool has_new_homes = tried_homes_ < computing_homes_.size();
    for (const std::string& token : has_new_homes ? macros_ : new_macros_) {
      for (std::size_t home = new_macros_.contains(token) ? 0 : tried_homes_;
           home < computing_homes_.size(); ++home) {
        if (const auto name = resolve(token, {computing_homes_[home]})) {
          meanings_[token.substr(1, token.size() - 2)].insert(*name);
        }
      }
    }
    new_macros_.clear();
    tried_homes_ = computing_homes_.size();
  }

  /// NVRTC knows one header by each name, so to include one that may mean two is an error.
  void add_aliases() {
    for (const auto& [alias, names] : meanings_) {
      source_.aliases.emplace_back(
          alias, names.size() == 1 ? *names.begin() : header_name(source_.files.size()));
      if (names.size() > 1) {
        add(alias,
            cat("#error \"", alias,
                "\" may mean more than one file. Include it by name and not through a macro"),
            {});
      }
    }
  }

  void rewrite(std::size_t index) {
    std::string text = source_.files[index].text;
    const Home home = homes_[index];
    const std::string clean = blank_comments(text);
    const auto place = [&](const char* at) { return static_cast<std::size_t>(at - clean.data()); };
    std::string rewritten;
    std::size_t copied = 0;
    for (const std::string_view line : split(clean, '\n')) {
      if (const auto body = directive(line, "define")) {
        note_macro(*body);
        tests_.note_macro(*body);
      }
      const auto next = directive(line, "include_next");
      const auto rest = next ? next : directive(line, "include");
      if (!rest) {
        continue;
      }
      const std::string_view token = header_token(*rest);
      if (token.empty()) {
        note_computing(home);
        note_bare_paths(*rest);
        continue;
      }
      // Past the user's directories lie only the compiler's, which #include reaches as well.
      if (constexpr std::string_view suffix = "_next"; next) {
        text.replace(place(line.data()) + line.find(suffix), suffix.size(), suffix.size(), ' ');
      }
      if (const auto name = resolve(token, home, next.has_value())) {
        rewritten += cat(text.substr(copied, place(token.data()) - copied), '"', *name, '"');
        copied = place(token.data()) + token.size();
      }
    }
    source_.files[index].text = rewritten + text.substr(copied);
  }

  /// This comes after the includes, since any header may define a macro that tests for another.
  void answer_tests() {
    for (; answered_ < source_.files.size(); ++answered_) {
      const Home& home = homes_[answered_];
      std::string& text = source_.files[answered_].text;
      auto [answered, has_computed] =
          tests_.answer(text, [&](std::string_view token, bool is_next) {
            return search(token, home, is_next).has_value();
          });
      text = std::move(answered);
      if (has_computed) {
        note_computing(home);
      }
    }
  }

  const SourceOrigin& origin_;
  std::vector<std::string> directories_;
  std::string prologue_;
  Source source_;
  std::vector<Home> homes_;
  HasInclude tests_;
  std::size_t answered_ = 0;  ///< how many files answer_tests() has been through
  std::map<std::string, std::size_t> known_;
  std::map<std::string, std::optional<std::string>> resolved_;  ///< by token and home
  std::size_t bytes_ = 0;
  std::set<std::string> macros_;
  std::set<std::string> new_macros_;  ///< those that resolve_macros() has yet to try
  std::size_t tried_homes_ = 0;
  std::vector<fs::path> computing_homes_;  ///< of the files where a macro names a header
  std::map<std::string, std::set<std::string>> meanings_;
};

Source with_toolkits(Source source, const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (option.starts_with(pre_include)) {
      throw SettingError(cat(source.path(), " is embedded with all its headers, so it cannot take ",
                             option, ". Include that file in the source"));
    }
    const std::size_t start = option.starts_with("-I") ? 2 : system_include.size();
    if (is_gathered_option(option) && holds_toolkit(option.substr(start))) {
      source.toolkit_dirs.push_back(option.substr(start));
    }
  }
  return source;
}

}  // namespace

SourceOrigin origin_of_file(const std::string& path,
                            const std::map<std::string, std::string>& headers) {
  auto text = read_file(path);
  if (!text) {
    throw CompileError(cat("cannot read ", path, ": ", system_error_text()));
  }
  return {path, std::move(*text), true, headers};
}

Source gather_source(const SourceOrigin& origin, const std::vector<std::string>& options) {
  return origin.embedded ? with_toolkits(*origin.embedded, options)
                         : Gatherer(origin, options).run();
}

bool is_gathered_option(const std::string& option) {
  return option.starts_with("-I") || option.starts_with(pre_include) ||
         option.starts_with(system_include);
}

}  // namespace hone
