#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace hone {

/// Removes files until the rest take at most nine tenths of `max_bytes`, if they take more than all
/// of it: those of earlier lists first, and in each the least recently used. Half-written files go
/// once their writer must be dead. Returns the bytes that are left.
[[nodiscard]] std::uint64_t evict(const std::vector<std::vector<std::filesystem::path>>& lists,
                                  std::uint64_t max_bytes);

/// Marks a file as used, to the hour.
void note_use(const std::filesystem::path& path);

}  // namespace hone
