#pragma once

#include <optional>
#include <string>

#include "model/source.hpp"

namespace hone {

/// The headers of a source that are slow to parse.
struct HeavyHeaders {
  bool exist = false;
  /// The libraries' #include lines that come before any of the user's code, macros or conditions,
  /// if all the heavy ones are among them. To put these first changes nothing.
  std::optional<std::string> leading;
};

[[nodiscard]] HeavyHeaders find_heavy_headers(const Source& source);

}  // namespace hone
