#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include "model/geometry.hpp"

namespace hone {

/// Lets a kernel tune only its first few size classes. Thread-safe.
class ClassQuota {
 public:
  /// Whether the class is among the first `limit` to have asked.
  [[nodiscard]] bool admit(const SizeClass& sizes, std::size_t limit) {
    const std::lock_guard lock(mutex_);
    const auto place =
        static_cast<std::size_t>(std::ranges::find(admitted_, sizes) - admitted_.begin());
    if (place == admitted_.size() && place < limit) {
      admitted_.push_back(sizes);
    }
    return place < limit;
  }

 private:
  std::mutex mutex_;
  std::vector<SizeClass> admitted_;
};

}  // namespace hone
