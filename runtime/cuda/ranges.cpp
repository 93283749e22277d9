#include "cuda/ranges.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace hone::cuda {
namespace {

struct Mapping {
  CUdeviceptr base = 0;
  unsigned long long block = 0;
};

// Each costs every launch two questions to the driver.
using Mappings = std::array<Mapping, 8>;

/// Those that cover the range; none if there are too many, or they leave a gap.
std::span<const Mapping> mappings_of(const Range& range, Mappings& found) {
  std::size_t count = 0;
  for (CUdeviceptr at = range.begin; at < range.end; ++count) {
    if (count == found.size()) {
      return {};
    }
    Mapping& mapping = found.at(count);
    unsigned type = 0;
    std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID};
    std::array<void*, 2> answers{&type, &mapping.block};
    driver().pointer_attributes(asked.size(), asked.data(), answers.data(), at);
    std::size_t bytes = 0;
    if (type != CU_MEMORYTYPE_DEVICE || mapping.block == 0 ||
        driver().address_range(&mapping.base, &bytes, at) != CUDA_SUCCESS) {
      return {};
    }
    at = mapping.base + bytes;
  }
  return {found.data(), count};
}

[[gnu::noinline]] bool is_pooled_or_managed(CUdeviceptr address) {
  std::array asked{CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
  CUmemoryPool pool = nullptr;
  unsigned is_managed = 0;
  std::array<void*, 2> answers{static_cast<void*>(&pool), &is_managed};
  driver().pointer_attributes(asked.size(), asked.data(), answers.data(), address);
  return pool != nullptr || is_managed != 0;
}

}  // namespace

// Each attribute costs every launch some time, so the usual kind of memory is asked about first.
[[gnu::hot]] Range range_around(CUdeviceptr address) {
  std::array asked{CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                   CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE};
  std::uint64_t start = 0;
  std::size_t size = 0;
  unsigned is_plain = 0;
  std::array<void*, 3> answers{&start, &size, &is_plain};
  driver().pointer_attributes(asked.size(), asked.data(), answers.data(), address);
  return {start, start + size, is_plain != 0 || is_pooled_or_managed(address)};
}

bool are_distinct(const Range& a, const Range& b) {
  if (a.is_sole || b.is_sole) {
    return true;
  }
  Mappings of_a;
  Mappings of_b;
  const auto first = mappings_of(a, of_a);
  const auto second = mappings_of(b, of_b);
  return !first.empty() && !second.empty() && std::ranges::none_of(first, [&](const Mapping& one) {
    return std::ranges::any_of(second, [&](const Mapping& other) {
      return one.block == other.block && one.base != other.base;
    });
  });
}

}  // namespace hone::cuda
