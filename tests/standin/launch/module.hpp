#pragma once

#include <cuda.h>

#include <cstddef>
#include <map>
#include <string>

#include "standin/host/registry.hpp"
#include "standin/launch/cubin.hpp"

namespace standin {

struct Global {
  CUdeviceptr address;
  std::size_t bytes;
};

struct Module {
  unsigned long long context_id = 0;
  std::map<std::string, CUfunction> functions;
  std::map<std::string, Global> globals;
  CUmodule handle = nullptr;
};

struct Function {
  unsigned long long context_id = 0;
  const Module* module = nullptr;
  CubinKernel kernel;
  /// Without namespaces, template arguments or parameters.
  std::string name;
  /// Null where none is registered, which is an error only at launch.
  const HostKernel* host = nullptr;
  unsigned max_dynamic_shared_bytes = 0;
  unsigned max_cluster_blocks = 8;
};

/// The largest block that the kernel's registers allow.
[[nodiscard]] unsigned max_threads_for_registers(const CubinKernel& kernel);

/// For one multiprocessor.
[[nodiscard]] unsigned resident_blocks(const CubinKernel& kernel, unsigned threads,
                                       std::size_t dynamic_shared_bytes);

}  // namespace standin
