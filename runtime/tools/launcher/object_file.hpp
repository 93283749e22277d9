#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace hone::launcher {

struct ObjectSymbols {
  int machine = 0;  ///< ELF's number for it
  std::set<std::string, std::less<>> undefined;
  std::set<std::string, std::less<>> defined;
};

/// The symbols whose names contain `part`. Nothing unless this is a sound, relocatable, 64-bit,
/// little-endian ELF file.
[[nodiscard]] std::optional<ObjectSymbols> read_symbols(std::string_view object,
                                                        std::string_view part);

}  // namespace hone::launcher
