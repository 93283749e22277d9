#include "source/heavy_headers.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "source/lexing.hpp"
#include "source/tokens.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// From here on the user's own text is a library, such as CUTLASS.
constexpr std::size_t heavy_bytes = std::size_t{512} << 10U;

/// What a line includes, without the delimiters; empty if that is not spelt out.
std::string_view included_by(std::string_view line) {
  const std::string_view rest = directive(line, "include").value_or("");
  return rest.starts_with('<') || rest.starts_with('"')
             ? rest.substr(1, rest.find_first_of(">\"", 1) - 1)
             : "";
}

bool is_heavy(std::string_view name) {
  constexpr std::array starts{"cub/",     "cuda/", "cooperative_groups", "curand_kernel.h",
                              "cuda_fp8", "mma.h", "thrust/complex.h"};
  return std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

/// Follows the text as the preprocessor does, for as long as it only includes.
class Opening {
 public:
  Opening(const Source& source, const std::vector<std::string>& clean)
      : source_(source), clean_(clean) {
    follow(0, 0);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool includes(std::string_view name) const { return names_.contains(name); }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): no deeper than max_nesting
  bool follow(std::size_t file, std::size_t depth) {
    if (!followed_.insert(file).second || depth > max_nesting) {
      return false;
    }
    constexpr std::string_view own = "hone-header-";
    for (const std::string_view line : split(clean_[file], '\n')) {
      const std::string_view name = included_by(line);
      if (name.starts_with(own)) {
        const auto index =
            static_cast<std::size_t>(parse_integer(name.substr(own.size())).value_or(0));
        if (index >= clean_.size() || !follow(index, depth + 1)) {
          return false;
        }
      } else if (!name.empty() && !is_alias(name)) {
        names_.insert(name);
        text_ += cat(line, '\n');
      } else if (!trim(line).empty() && directive(line, "pragma") != "once" &&
                 !directive(line, "line")) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_alias(std::string_view name) const {
    return std::ranges::any_of(source_.aliases,
                               [&](const auto& alias) { return alias.first == name; });
  }

  const Source& source_;
  const std::vector<std::string>& clean_;
  std::set<std::size_t> followed_;
  std::set<std::string_view> names_;
  std::string text_;
};

}  // namespace

HeavyHeaders find_heavy_headers(const Source& source) {
  std::vector<std::string> clean;
  std::size_t bytes = 0;
  for (const SourceFile& file : source.files) {
    bytes += clean.emplace_back(blank_comments(file.text)).size();
  }
  if (bytes >= heavy_bytes) {
    return {.exist = true};
  }
  const Opening opening(source, clean);
  HeavyHeaders heavy{.leading = opening.text()};
  for (const std::string& text : clean) {
    for (const std::string_view line : split(text, '\n')) {
      if (const std::string_view name = included_by(line); is_heavy(name)) {
        heavy.exist = true;
        heavy.leading = opening.includes(name) ? heavy.leading : std::nullopt;
      }
    }
  }
  return heavy;
}

}  // namespace hone
