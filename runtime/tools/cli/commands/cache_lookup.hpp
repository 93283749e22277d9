#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "hone/service.hpp"

namespace hone::cli {

/// How many characters tell all the ids apart; at least 8.
[[nodiscard]] std::size_t id_length(const std::vector<CacheEntry>& entries);

/// All choices for the kernel of that name, else the one whose id starts so. Throws Error if there
/// is none, or if several ids do.
[[nodiscard]] std::vector<CacheEntry> look_up(const std::vector<CacheEntry>& entries,
                                              const std::string& word);

}  // namespace hone::cli
