#pragma once

#include <string>
#include <vector>

#include "cache/cache.hpp"

namespace hone {

/// Throws MissError, which says how the cache's nearest choice for the kernel differs from what is
/// `wanted`. The `directories` are the cache's.
[[noreturn]] void report_miss(const Cache& cache, const std::vector<std::string>& directories,
                              const std::string& kernel, const KeyParts& wanted);

}  // namespace hone
