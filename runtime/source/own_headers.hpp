#pragma once

#include <string_view>
#include <vector>

#include "model/source.hpp"

// A source may launch its own kernels through hone. hone's headers are then host code, which is
// neither gathered nor shown to NVRTC.
namespace hone {

/// One of the public headers, or one that hone_embed makes.
[[nodiscard]] bool is_hones_own(std::string_view name);

/// Those that nvcc needs for the source's host code, under the names that an #include gives.
[[nodiscard]] std::vector<SourceFile> own_headers_for(const Source& source);

}  // namespace hone
