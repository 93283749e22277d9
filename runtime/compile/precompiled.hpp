#pragma once

#include <string>
#include <vector>

#include "compile/nvrtc_call.hpp"

// A library such as CUB takes most of a compile's time, so a process parses it once and keeps the
// result. That is found by the hash of all the text in it, so it cannot be stale.
namespace hone {

/// As call_nvrtc(), and with the same result, but sooner for a source with heavy headers.
[[nodiscard]] Compiled call_precompiled(const cuda::Nvrtc& nvrtc, const Source& source,
                                        const Unit& unit, const std::vector<std::string>& options);

/// Compiles can share precompiled headers only where this is the same for their options.
[[nodiscard]] std::string front_end_key(const std::vector<std::string>& options);

}  // namespace hone
