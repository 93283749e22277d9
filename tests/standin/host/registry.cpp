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
    // After a kernel's own, hone may add the count of regrouped threads, and then a direction.
    std::span own(parameter_bytes);
    for (const std::size_t added : {sizeof(unsigned), 3 * sizeof(unsigned)}) {
      if (own.size() > kernel.parameters.size() && own.back() == added) {
        own = own.first(own.size() - 1);
      }
    }
    if (std::strcmp(kernel.name, name) == 0 &&
        std::ranges::equal(kernel.parameters, own, {}, &HostParameter::bytes)) {
      return &kernel;
    }
  }
  return nullptr;
}

}  // namespace standin
