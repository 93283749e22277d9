#include "compile/gather.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>

#include "compile/lexing.hpp"
#include "hone/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pre_include = "--pre-include=";
constexpr std::string_view has_include = "__has_include";
constexpr std::size_t none = std::string_view::npos;

/// A "name" or <name>, with its delimiters, at the start of `text`; or nothing.
std::string_view header_token(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) {
    return {};
  }
  const std::size_t close = text.substr(0, 4096).find(text[0] == '"' ? '"' : '>', 1);
  return close == none ? std::string_view() : text.substr(0, close + 1);
}

/// CUDA's own headers are many, and change only with the compiler, so NVRTC reads them itself. A
/// conda environment or /usr/include holds the user's beside them.
bool is_cudas_own(const fs::path& directory, std::string_view name) {
  constexpr std::array prefixes{"cuda.h",
                                "cuda/",
                                "cuda_awbarrier",
                                "cuda_bf",
                                "cuda_device",
                                "cuda_fp",
                                "cuda_pipeline",
                                "cuda_runtime",
                                "cuda_stdint",
                                "cub/",
                                "thrust/",
                                "nv/",
                                "crt/",
                                "cooperative_groups",
                                "cublas",
                                "cuComplex",
                                "cufft",
                                "curand",
                                "mma.h",
                                "math_constants.h",
                                "builtin_types.h",
                                "device_",
                                "driver_",
                                "vector_",
                                "texture_",
                                "surface_",
                                "sm_"};
  return std::ranges::any_of(prefixes,
                             [&](const char* prefix) { return name.starts_with(prefix); }) &&
         is_file(directory / "cuda_runtime_api.h");
}

class Gatherer {
 public:
  Gatherer(const SourceOrigin& origin, const std::vector<std::string>& options) : origin_(origin) {
    for (const std::string& option : options) {
      if (option.starts_with("-I")) {
        const fs::path directory = option.substr(2);
        directories_.push_back(directory);
        if (is_file(directory / "cuda_runtime_api.h")) {
          source_.toolkit_dirs.push_back(directory);
        }
      } else if (option.starts_with("-D")) {
        note_macro(option.substr(std::min(option.find('='), option.size())));
      }
    }
    add(origin.path, origin.text, origin.is_file ? fs::path(origin.path).parent_path() : ".");
    if (origin.is_file) {
      known_.emplace(identity(origin.path), 0);
    }
    for (const std::string& option : options) {
      if (option.starts_with(pre_include)) {
        const std::string name = option.substr(pre_include.size());
        prologue_ += cat("#include \"", resolve(cat('"', name, '"'), ".").value_or(name), "\"\n");
      }
    }
  }

  Source run() && {
    for (std::size_t next = 0; next < source_.files.size();) {
      rewrite(next++);
      if (next == source_.files.size()) {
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
    source_.hash = hasher.digest();
    return std::move(source_);
  }

 private:
  static std::string identity(const fs::path& path) {
    std::error_code ignored;
    const fs::path real = fs::canonical(path, ignored);
    return real.empty() ? path : real;
  }

  void add(const std::string& path, std::string_view bytes, fs::path directory) {
    bytes_ += bytes.size();
    if (bytes_ > max_source_bytes) {
      throw CompileError(cat(origin_.path, " is too large: with its headers it holds more than ",
                             byte_count(max_source_bytes), ". Move the kernel to a smaller file"));
    }
    source_.files.push_back({path, normalize_text(bytes, path)});
    homes_.push_back(std::move(directory));
  }

  /// The name under which NVRTC will find the header, if it is the user's.
  std::optional<std::string> resolve(std::string_view token, const fs::path& home) {
    const auto [entry, is_new] = resolved_.try_emplace(cat(token, home.native()));
    if (is_new) {
      entry->second = search(token, home);
    }
    return entry->second;
  }

  std::optional<std::string> search(std::string_view token, const fs::path& home) {
    const std::string name(token.substr(1, token.size() - 2));
    for (const std::string& key : {(home / name).lexically_normal().string(), name}) {
      if (const auto given = origin_.headers.find(key); given != origin_.headers.end()) {
        const auto [entry, is_new] = known_.emplace("given:" + key, source_.files.size());
        if (is_new) {
          add(key, given->second, fs::path(key).parent_path());
        }
        return header_name(entry->second);
      }
    }
    std::vector<fs::path> places(directories_.begin(), directories_.end());
    if (token.starts_with('"')) {
      places.insert(places.begin(), home);
    }
    for (const fs::path& place : places) {
      if (const fs::path path = place / name; is_file(path)) {
        if (is_cudas_own(place, name)) {
          return std::nullopt;
        }
        const auto [entry, is_new] = known_.emplace(identity(path), source_.files.size());
        if (is_new) {
          const auto bytes = read_file(path);
          if (!bytes) {
            throw CompileError(cat("cannot read ", path.string(), ": ", system_error_text()));
          }
          add(path.lexically_normal(), *bytes, path.parent_path());
        }
        return header_name(entry->second);
      }
    }
    return std::nullopt;
  }

  /// `#include MACRO` cannot be followed, so any header that a macro spells out may be needed.
  void note_macro(std::string_view body) {
    const std::size_t start = body.find_first_of("\"<");
    if (const auto token = header_token(body.substr(std::min(start, body.size())));
        !token.empty() && macros_.emplace(token).second) {
      new_macros_.emplace(token);
    }
  }

  /// The search starts beside the file with the #include, wherever the macro was defined.
  void resolve_macros() {
    const bool has_new_homes = tried_homes_ < computing_homes_.size();
    for (const std::string& token : has_new_homes ? macros_ : new_macros_) {
      for (std::size_t home = new_macros_.contains(token) ? 0 : tried_homes_;
           home < computing_homes_.size(); ++home) {
        if (const auto name = resolve(token, computing_homes_[home])) {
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

  /// The header names on a line: after #include, or inside each __has_include.
  std::vector<std::string_view> tokens_on(std::string_view line, const fs::path& home) {
    std::vector<std::string_view> tokens;
    if (const auto rest = directive(line, "include")) {
      tokens.push_back(header_token(*rest));
      if (tokens.back().empty() &&
          std::ranges::find(computing_homes_, home) == computing_homes_.end()) {
        computing_homes_.push_back(home);
      }
    } else if (const auto body = directive(line, "define")) {
      note_macro(*body);
    } else if (directive(line, "if") || directive(line, "elif")) {
      for (std::size_t at = line.find(has_include); at != none;
           at = line.find(has_include, at + 1)) {
        const std::size_t start = line.find_first_not_of(" \t(", at + has_include.size());
        tokens.push_back(header_token(line.substr(std::min(start, line.size()))));
      }
    }
    std::erase(tokens, "");
    return tokens;
  }

  void rewrite(std::size_t index) {
    const std::string text = source_.files[index].text;
    const fs::path home = homes_[index];
    const std::string clean = blank_comments(text);
    std::string rewritten;
    std::size_t copied = 0;
    for (const std::string_view line : split(clean, '\n')) {
      const bool is_test = !directive(line, "include");
      for (const std::string_view token : tokens_on(line, home)) {
        const auto at = static_cast<std::size_t>(token.data() - clean.data());
        if (const auto name = at >= copied ? resolve(token, home) : std::nullopt) {
          // The __has_include of NVRTC 12.1 sees no header in memory, so it is answered here.
          const std::size_t start = is_test ? clean.rfind(has_include, at) : at;
          rewritten += text.substr(copied, start - copied);
          rewritten += is_test ? "(1" : cat('"', *name, '"');
          copied = at + token.size();
        }
      }
    }
    source_.files[index].text = rewritten + text.substr(copied);
  }

  const SourceOrigin& origin_;
  std::vector<std::string> directories_;
  std::string prologue_;
  Source source_;
  std::vector<fs::path> homes_;
  std::map<std::string, std::size_t> known_;
  std::map<std::string, std::optional<std::string>> resolved_;  ///< by token and home
  std::size_t bytes_ = 0;
  std::set<std::string> macros_;
  std::set<std::string> new_macros_;  ///< those that resolve_macros() has yet to try
  std::size_t tried_homes_ = 0;
  std::vector<fs::path> computing_homes_;  ///< of the files with an `#include MACRO`
  std::map<std::string, std::set<std::string>> meanings_;
};

}  // namespace

Source gather_source(const SourceOrigin& origin, const std::vector<std::string>& options) {
  return Gatherer(origin, options).run();
}

bool is_gathered_option(const std::string& option) {
  return option.starts_with("-I") || option.starts_with(pre_include);
}

}  // namespace hone
