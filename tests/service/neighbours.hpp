#pragma once

#include <deque>
#include <stdexcept>
#include <vector>

#include "hone/hone.hpp"

namespace hone::test {

/// Two allocations of zeros, of which the second begins where the first ends.
template <class T>
class Neighbours {
 public:
  /// The driver hands out multiples of 512 bytes, so that is what `count` must make.
  explicit Neighbours(std::size_t count) {
    while (buffers_.size() < 2 || first() + count != buffers_.back().data()) {
      if (buffers_.size() == 1000) {
        throw std::runtime_error("no allocation followed another");
      }
      buffers_.emplace_back(std::vector<T>(count));
    }
  }

  [[nodiscard]] T* first() const { return buffers_.end()[-2].data(); }
  [[nodiscard]] std::vector<T> read_first() const { return buffers_.end()[-2].read(); }

 private:
  std::deque<Buffer<T>> buffers_;
};

}  // namespace hone::test
