#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace hone::search {

/// SplitMix64. The standard distributions and std::shuffle differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::size_t below(std::size_t limit) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return (bits ^ (bits >> 31U)) % limit;
  }

  /// Leaves at most `count` of the items, in random order.
  template <class Item>
  void choose(std::vector<Item>& items, std::size_t count) {
    for (std::size_t i = 0; i < count && i + 1 < items.size(); ++i) {
      std::swap(items[i], items[i + below(items.size() - i)]);
    }
    if (count < items.size()) {
      items.resize(count);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace hone::search
