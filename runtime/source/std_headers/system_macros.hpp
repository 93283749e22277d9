#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "model/source.hpp"
#include "support/hash.hpp"

// The macros of the system's C headers, as the compiler that built hone expands them. That one
// stands for nvcc's host compiler. Those that files/c spells for NVRTC are left out.
namespace hone::standard {

struct SystemMacro {
  std::string_view expansion;
  /// Such as "math.h". The compiler's own have "predefined".
  std::vector<std::string_view> headers;

  /// Whether nvcc defines it with no #include.
  [[nodiscard]] bool is_implicit() const;
};

[[nodiscard]] const std::map<std::string_view, SystemMacro, std::less<>>& system_macros();

/// A source that has none of these in a word cannot see which type an enumeration has.
inline constexpr std::array underlying_type_names{"underlying_type", "to_underlying"};

/// Adds what the system has a say in: those macros that the source's directives name, and whether
/// it asks for the type of an enumeration.
void hash_system_facts(const Source& source, Hasher& hasher);

}  // namespace hone::standard
