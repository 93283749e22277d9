#pragma once

#include "cuda/nvrtc.hpp"
#include "model/source.hpp"

namespace hone {

/// Whether to try NVRTC's --minimal, which spares it parsing the runtime's types, textures and
/// surfaces. A source that uses one then fails to compile, but an #if would silently read
/// otherwise.
[[nodiscard]] bool may_be_minimal(const cuda::Nvrtc& nvrtc, const Source& source,
                                  const Recipe& recipe);

}  // namespace hone
