#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/cli/report/record.hpp"

namespace hone::cli::reporting {

/// One kernel on several GPUs or architectures.
struct Comparison {
  std::vector<std::size_t> sides;  ///< places among the records
  bool same_problem = true;
  std::vector<std::string> warnings;  ///< what else than the GPU differs
};

/// For each kernel, one for each problem size that several GPUs share, and one across sizes unless
/// some size is on all. A GPU's first record stands for it. Inspections join each. Two records that
/// are alone are compared even on one GPU.
[[nodiscard]] std::vector<Comparison> comparisons(const std::vector<Record>& records);

}  // namespace hone::cli::reporting
