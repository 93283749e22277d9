#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hone/stats.hpp"
#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

/// All that a report is made of.
struct Material {
  std::vector<Record> records;
  /// A program may lack some of its kernels, and still has the totals of all.
  std::vector<ProgramStats> programs;
};

using KernelFilter = std::function<bool(const std::string& kernel)>;

/// Leaves out the other kernels, and each program that then has none.
void keep_kernels(Material& material, const KernelFilter& is_wanted);

[[nodiscard]] bool has_kernel(const Material& material, const KernelFilter& is_wanted);

}  // namespace hone::cli::reporting
