#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <tuple>

#include "model/constants.hpp"

namespace hone {

/// What the host has last written to the start of a variable on the GPU. Other writes go unseen,
/// so it may pick the fastest variant, but no result may depend on it. Thread-safe.
class VariableCopy {
 public:
  /// `data` is null for bytes that the host cannot read.
  void note_write(std::uint64_t offset, const void* data, std::uint64_t bytes);

  /// As in SteadyBytes. A byte may have changed once, but a second change is a counter's.
  [[nodiscard]] SteadyBytes::mapped_type steady() const;
  /// Says whether the constant has its value, for as long as this object lasts.
  [[nodiscard]] const std::atomic<bool>& watch(const Constant& constant);

 private:
  struct Byte {
    bool is_known = false;
    std::uint8_t value = 0;
    std::uint8_t changes = 0;
  };

  /// An offset, a size and bits.
  using Watched = std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>;

  [[nodiscard]] bool holds(const Watched& watched) const;

  mutable std::mutex mutex_;
  std::vector<Byte> bytes_;
  std::map<Watched, std::atomic<bool>> watched_;
};

}  // namespace hone
