#include "dispatch/variable_copy.hpp"

#include <algorithm>

namespace hone {
namespace {

constexpr int changes_of_a_counter = 2;

}  // namespace

void VariableCopy::note_write(std::uint64_t offset, const void* data, std::uint64_t bytes) {
  if (offset >= foldable_constant_bytes) {
    return;
  }
  bytes = std::min(bytes, foldable_constant_bytes - offset);
  const auto* const values = static_cast<const std::uint8_t*>(data);
  const std::lock_guard lock(mutex_);
  bytes_.resize(std::max<std::size_t>(bytes_.size(), offset + bytes));
  for (std::uint64_t i = 0; i < bytes; ++i) {
    Byte& byte = bytes_[offset + i];
    if (values != nullptr) {
      if (byte.is_known && byte.value != values[i] && byte.changes < changes_of_a_counter) {
        ++byte.changes;
      }
      byte.value = values[i];
    }
    byte.is_known = values != nullptr;
  }
  for (auto& [watched, does_hold] : watched_) {
    does_hold.store(holds(watched), std::memory_order_relaxed);
  }
}

SteadyBytes::mapped_type VariableCopy::steady() const {
  const std::lock_guard lock(mutex_);
  SteadyBytes::mapped_type values(bytes_.size());
  std::ranges::transform(bytes_, values.begin(), [](const Byte& byte) {
    return byte.is_known && byte.changes < changes_of_a_counter ? std::optional(byte.value)
                                                                : std::nullopt;
  });
  return values;
}

const std::atomic<bool>& VariableCopy::watch(const Constant& constant) {
  const Watched watched{constant.offset, constant.size, constant.bits};
  const std::lock_guard lock(mutex_);
  return watched_.try_emplace(watched, holds(watched)).first->second;
}

bool VariableCopy::holds(const Watched& watched) const {
  auto [offset, size, bits] = watched;
  if (offset + size > bytes_.size()) {
    return false;
  }
  for (const Byte& byte : std::span(bytes_).subspan(offset, size)) {
    if (!byte.is_known || byte.value != static_cast<std::uint8_t>(bits)) {
      return false;
    }
    bits >>= 8U;
  }
  return true;
}

}  // namespace hone
