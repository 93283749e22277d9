#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

namespace hone {

using Words = std::unordered_set<std::string_view>;

/// The macros that may expand to each of these, directly or through others.
struct MacroKinds {
  Words device;      ///< an annotation such as __device__; holds the annotations themselves too
  Words statements;  ///< whole declarations
  Words types;       ///< a type, a constexpr or an assertion
  Words constants;   ///< constexpr or consteval; holds those words too
  Words pragmas;     ///< a _Pragma; holds that word too
  Words all;
};

[[nodiscard]] MacroKinds classify_macros(const std::vector<std::string_view>& definitions);

}  // namespace hone
