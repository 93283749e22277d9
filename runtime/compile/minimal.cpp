#include "compile/minimal.hpp"

#include <algorithm>
#include <array>

#include "source/heavy_headers.hpp"
#include "source/lexing.hpp"
#include "source/tokens.hpp"

namespace hone {
namespace {

// A user's overload of a texture or surface function would take over the calls of the missing one.
constexpr std::array<std::string_view, 13> omitted_starts{
    "__cuda", "__CUDART_",  "CUDA_IPC", "CUDART_CB", "CU_UUID", "tex1D",      "tex2D",
    "tex3D",  "texCubemap", "surf1D",   "surf2D",    "surf3D",  "surfCubemap"};
constexpr std::array<std::string_view, 3> include_guards{"_TYPES_H__", "_FUNCTIONS_H__",
                                                         "_API_H__"};

/// True of the macros that the option leaves out, and of most of the types and functions.
bool may_be_left_out(std::string_view word) {
  const bool is_runtime_name = word.starts_with("cuda") && word.size() > 4 && word[4] != '_';
  return is_runtime_name ||
         std::ranges::any_of(omitted_starts, [&](auto start) { return word.starts_with(start); }) ||
         std::ranges::any_of(include_guards, [&](auto end) { return word.ends_with(end); });
}

bool names_any(std::string_view text) {
  // A name that is pasted together cannot be seen.
  return text.find("##") != std::string_view::npos ||
         std::ranges::any_of(words_of(text), may_be_left_out);
}

}  // namespace

bool may_be_minimal(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe) {
  // With -G, a vector type that is only pointed to would be described without its members.
  const auto is_wary_of = [](const std::string& option) {
    return names_any(option) || option == "-G" || option.ends_with("-minimal");
  };
  // Beside heavy headers the gain is nothing, and a failed try is dear.
  return nvrtc.release >= 1209 && !find_heavy_headers(source).exist &&
         std::ranges::none_of(recipe.options, is_wary_of) &&
         std::ranges::none_of(recipe.macros,
                              [](const auto& macro) { return names_any(macro.second); }) &&
         std::ranges::none_of(source.files, [](const SourceFile& file) {
           return names_any(blank_comments(file.text));
         });
}

}  // namespace hone
