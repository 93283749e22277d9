#pragma once

#include <cuda.h>

#include <array>

namespace standin {

inline constexpr unsigned multiprocessors = 2;
inline constexpr unsigned warp_size = 32;
inline constexpr unsigned max_block_threads = 1024;
inline constexpr std::array<unsigned, 3> max_block{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> max_grid{0x7fffffff, 65535, 65535};
inline constexpr unsigned registers_per_block = 65536;
inline constexpr unsigned default_shared_bytes = 48 * 1024;
inline constexpr unsigned max_shared_bytes = 227 * 1024;
inline constexpr unsigned reserved_shared_bytes = 1024;

[[nodiscard]] bool initialised();
void check_device(CUdevice device);

}  // namespace standin
