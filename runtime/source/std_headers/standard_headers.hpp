#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace hone {

/// What nvcc has from the host's compiler and NVRTC lacks, as far as one source needs it.
struct StandardHeaders {
  /// Declares the standard names that the source mentions. Empty if it mentions none.
  std::string prologue;
  /// Texts by the name that an #include gives. NVRTC prefers them to its include directories.
  std::map<std::string, std::string> headers;
};

[[nodiscard]] StandardHeaders standard_headers(const Source& source,
                                               const std::vector<std::string>& include_dirs);

}  // namespace hone
