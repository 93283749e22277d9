#pragma once

// What CMake knew when hone was built.
namespace hone::build_info {

extern const char* const version;
/// A hash of the library's sources.
extern const char* const id;
/// The NVRTC that was found then, or "".
extern const char* const nvrtc;
/// The text of trial/verify_kernels.cuh.
extern const char* const verify_source;

}  // namespace hone::build_info
