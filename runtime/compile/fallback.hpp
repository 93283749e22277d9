#pragma once

#include <string>
#include <vector>

#include "model/signature.hpp"
#include "model/source.hpp"

// What is remembered of a source that only nvcc compiles.
namespace hone {

/// Follows NVRTC's error where there is no nvcc.
inline constexpr const char* nvcc_hint =
    "\nIf nvcc compiles this file, set HONE_NVCC and hone will use it";

/// The first line of a compiler's messages that is an error, or else all of them.
[[nodiscard]] std::string first_error(const std::string& messages);

[[nodiscard]] Fallback make_fallback(const std::string& nvrtc_messages,
                                     const std::vector<std::string>& headers);

/// Whether a header has changed. One that this machine lacks has not, so that a cache serves
/// where there is no compiler.
[[nodiscard]] bool is_stale(const Fallback& fallback);

/// The source as nvcc is to get it.
[[nodiscard]] Source for_nvcc(Source source, const Fallback& fallback);

}  // namespace hone
