#include "standin/host/registry.hpp"

#include <algorithm>
#include <list>

#include "standin/api.hpp"

namespace standin {

bool add_host_kernel(HostKernel kernel) {
  the<std::list<HostKernel>>().push_back(std::move(kernel));
  return true;
}

const HostKernel* find_host_kernel(const char* name,
                                   const std::vector<std::size_t>& parameter_bytes) {
  for (const HostKernel& kernel : the<std::list<HostKernel>>()) {
    if (std::strcmp(kernel.name, name) == 0 &&
        std::ranges::equal(kernel.parameters, parameter_bytes, {}, &HostParameter::bytes)) {
      return &kernel;
    }
  }
  return nullptr;
}

}  // namespace standin
