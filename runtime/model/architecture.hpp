#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hone {

/// What a multiprocessor holds.
struct Architecture {
  int capability = 0;  ///< 90 for sm_90
  int max_threads = 0;
  std::size_t shared_bytes = 0;
  std::size_t max_block_shared_bytes = 0;  ///< with the opt-in
  std::size_t reserved_shared_bytes = 0;   ///< by the driver, for each block

  [[nodiscard]] std::string name() const { return "sm_" + std::to_string(capability); }
};

/// 90 for "sm_90", "sm_90a", "compute_90", "9.0" or "90". Throws SettingError.
[[nodiscard]] int parse_capability(std::string_view name);

/// From NVIDIA's published limits. One that is newer than hone gets those of the one before it.
[[nodiscard]] Architecture known_architecture(int capability);

}  // namespace hone
