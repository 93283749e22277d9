#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace hone {

/// A macro of one argument that only nvcc is given, so that NVRTC fails where it is evaluated.
inline constexpr std::string_view needs_nvcc_marker = "__hone_only_nvcc_can_test";

/// Makes __has_include answer as it does for nvcc. NVRTC sees neither the user's directories nor
/// the system's, and takes hone's stand-ins for the real headers.
class HasInclude {
 public:
  /// Whether the user has the header of a "name" or <name>.
  using Lookup = std::function<bool(std::string_view token, bool is_next)>;

  struct Answered {
    std::string text;
    bool has_computed = false;  ///< a test takes its header from a macro
  };

  /// Takes a #define from its name on, to learn the macros that stand for __has_include.
  void note_macro(std::string_view definition);

  /// Keeps every line in its place.
  [[nodiscard]] Answered answer(std::string_view text, const Lookup& user_has) const;

 private:
  std::set<std::string, std::less<>> tests_{"__has_include", "__has_include_next"};
};

}  // namespace hone
