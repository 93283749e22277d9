#include "standin/host/registry.hpp"

#include <algorithm>
#include <list>
#include <span>

#include "standin/api.hpp"

namespace standin {

bool add_host_kernel(HostKernel kernel) {
  the<std::list<HostKernel>>().push_back(std::move(kernel));
  return true;
}

const HostKernel* find_host_kernel(const char* name,
                                   const std::vector<std::size_t>& parameter_bytes) {
  for (const HostKernel& kernel : the<std::list<HostKernel>>()) {
    // A kernel whose threads hone has regrouped gets their count as one more parameter.
    const bool has_count = parameter_bytes.size() == kernel.parameters.size() + 1 &&
                           parameter_bytes.back() == 3 * sizeof(unsigned);
    if (std::strcmp(kernel.name, name) == 0 &&
        std::ranges::equal(
            kernel.parameters,
            std::span(parameter_bytes).first(parameter_bytes.size() - (has_count ? 1 : 0)), {},
            &HostParameter::bytes)) {
      return &kernel;
    }
  }
  return nullptr;
}

}  // namespace standin
