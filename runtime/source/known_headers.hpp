#pragma once

#include <filesystem>
#include <string_view>

// Which headers are not the user's.
namespace hone {

[[nodiscard]] bool holds_toolkit(const std::filesystem::path& directory);

/// CUDA's own headers are many, and change only with the compiler, so NVRTC reads them itself. A
/// conda environment or /usr/include holds the user's beside them.
[[nodiscard]] bool is_cudas_own(const std::filesystem::path& directory, std::string_view name);

/// Whether nvcc would find it with no -I: it is standard or hone's own, or lies where the host's
/// compiler looks.
[[nodiscard]] bool is_system_header(std::string_view name);

}  // namespace hone
