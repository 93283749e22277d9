#pragma once

#include <string>
#include <vector>

#include "cache/cache.hpp"

namespace hone {

/// As Service::write_winners.
[[nodiscard]] std::vector<WrittenWinner> write_winners(
    const Cache& cache, const std::string& directory, const std::vector<std::string>& ids,
    const std::vector<std::string>& include_dirs);

}  // namespace hone
