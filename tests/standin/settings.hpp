#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// The STANDIN_ variables. Each is read at every use, so that a test can change it.
namespace standin::settings {

/// 90 for compute capability 9.0.
[[nodiscard]] int architecture();
[[nodiscard]] int driver_version();
[[nodiscard]] bool no_device();
[[nodiscard]] bool exclusive();
[[nodiscard]] int mps();
[[nodiscard]] bool busy();
/// The numbers of the devices that CUDA_VISIBLE_DEVICES leaves, in its order.
[[nodiscard]] std::vector<int> visible_devices();
[[nodiscard]] std::size_t free_memory();
[[nodiscard]] std::uint64_t seed();
[[nodiscard]] std::uint64_t serial();
[[nodiscard]] std::string rules();
[[nodiscard]] std::string launch_log();

[[nodiscard]] const std::string& process_name();
[[nodiscard]] bool in_worker();

}  // namespace standin::settings
