#include "tools/cli/report/material.hpp"

#include <algorithm>

namespace hone::cli::reporting {

void keep_kernels(Material& material, const KernelFilter& is_wanted) {
  std::erase_if(material.records, [&](const Record& one) { return !is_wanted(one.report.kernel); });
  for (ProgramStats& program : material.programs) {
    std::erase_if(program.kernels, [&](const KernelStats& one) { return !is_wanted(one.kernel); });
  }
  std::erase_if(material.programs, [](const ProgramStats& one) { return one.kernels.empty(); });
}

bool has_kernel(const Material& material, const KernelFilter& is_wanted) {
  return std::ranges::any_of(material.records,
                             [&](const Record& one) { return is_wanted(one.report.kernel); }) ||
         std::ranges::any_of(material.programs, [&](const ProgramStats& program) {
           return std::ranges::any_of(program.kernels, is_wanted, &KernelStats::kernel);
         });
}

}  // namespace hone::cli::reporting
