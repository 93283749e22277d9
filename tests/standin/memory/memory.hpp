#pragma once

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <map>

#include "standin/context.hpp"

namespace standin {

/// What fresh memory holds, since a real driver does not promise zeroes.
inline constexpr int fresh_byte = 0xcd;

enum class Kind : std::uint8_t { device, host, managed, global, mapping };

/// One allocation, one global of a module, or the range of one cuMemMap.
struct Region {
  std::size_t bytes = 0;
  Kind kind = Kind::device;
  Context* context = nullptr;
  CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  /// For a mapping, the reservation that it lies in.
  CUdeviceptr range_start = 0;
  std::size_t range_bytes = 0;
  unsigned long long id = 0;
  unsigned long long block = 0;  ///< the same for mappings of one memory
};
using Regions = std::map<CUdeviceptr, Region>;

/// How far the device may go from `address`: to the end of its allocation, or of adjacent mappings.
[[nodiscard]] std::size_t accessible_bytes(
    CUdeviceptr address, CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READ);

[[nodiscard]] CUdeviceptr allocate(std::size_t bytes, Kind kind);
void deallocate(CUdeviceptr address);
void free_all_of(const Context& context);

/// Counts bytes against the device's free memory for as long as it lives.
class Charge {
 public:
  explicit Charge(std::size_t bytes);
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge();

 private:
  std::size_t bytes_;
};

}  // namespace standin
