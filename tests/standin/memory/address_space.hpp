#pragma once

#include <cuda.h>

#include <cstddef>

namespace standin {

inline constexpr std::size_t page_bytes = std::size_t{2} << 20U;

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// A device address is the host address of the same bytes.
inline std::byte* host_pointer(CUdeviceptr address) {
  return reinterpret_cast<std::byte*>(address);
}

/// Takes whole pages that nothing may touch yet, at `hint` if that is free.
[[nodiscard]] CUdeviceptr reserve_pages(std::size_t bytes, std::size_t alignment = page_bytes,
                                        CUdeviceptr hint = 0);
void release_pages(CUdeviceptr address);

/// The entry of a map from start addresses to things with `bytes` that holds `address`, or end().
template <class Map>
auto find_holder(Map& map, CUdeviceptr address) {
  auto found = map.upper_bound(address);
  if (found == map.begin()) {
    return map.end();
  }
  --found;
  return address - found->first < found->second.bytes ? found : map.end();
}

/// The lowest aligned address from `start` on at which `bytes` overlap no entry of such a map.
template <class Map>
CUdeviceptr first_gap(const Map& map, CUdeviceptr start, std::size_t bytes, std::size_t alignment) {
  CUdeviceptr address = round_up(start, alignment);
  for (auto next = map.lower_bound(start); next != map.end() && next->first < address + bytes;
       ++next) {
    address = round_up(next->first + next->second.bytes, alignment);
  }
  return address;
}

}  // namespace standin
