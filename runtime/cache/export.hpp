#pragma once

#include <string>
#include <vector>

#include "cache/cache.hpp"

// Choices as one file, with all that a machine with no compiler needs to use them. These throw
// Error.
namespace hone {

/// No `ids` means all. Returns how many choices it wrote.
std::size_t write_export(const Cache& cache, const std::string& path,
                         const std::vector<std::string>& ids);

std::size_t read_export(const Cache& cache, const std::string& path);

}  // namespace hone
