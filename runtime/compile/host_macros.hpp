#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/source.hpp"

namespace hone {

/// The source with those macros defined that nvcc and its host compiler predefine and NVRTC does
/// not, such as __NVCC__ and __linux__. Nothing if it names none that `options` leave alone.
[[nodiscard]] std::optional<Source> with_host_macros(const Source& source,
                                                     const std::vector<std::string>& options);

}  // namespace hone
