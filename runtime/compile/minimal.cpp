#include "compile/minimal.hpp"

#include <algorithm>

#include "compile/heavy_headers.hpp"
#include "compile/lexing.hpp"
#include "compile/tokens.hpp"

namespace hone {
namespace {

/// True of every macro that the option leaves out, and of most of the types and functions.
bool may_be_left_out(std::string_view word) {
  const bool is_runtime_name = word.starts_with("cuda") && word.size() > 4 && word[4] != '_';
  return is_runtime_name || word.starts_with("CUDA_IPC") || word == "CUDART_CB" ||
         word.starts_with("CU_UUID") || word.ends_with("_TYPES_H__");
}

bool names_any(std::string_view text) {
  return std::ranges::any_of(words_of(text), may_be_left_out);
}

}  // namespace

bool may_be_minimal(const cuda::Nvrtc& nvrtc, const Source& source, const Recipe& recipe) {
  const auto is_wary_of = [](const std::string& option) {
    return names_any(option) || option.ends_with("-minimal");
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
