#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace standin {

struct CubinKernel {
  std::string symbol;
  std::vector<std::size_t> parameter_bytes;
  std::vector<std::size_t> parameter_offsets;
  unsigned registers = 0;
  /// From __launch_bounds__, or 0.
  unsigned max_threads = 0;
  unsigned shared_bytes = 0;
  unsigned local_bytes = 0;

  // What rules tell variants apart by.
  unsigned code = 0;
  unsigned register_cap = 0;
  bool ftz = false;
  bool precise_div = false;
  bool precise_sqrt = false;
  bool has_lines = false;
};

struct CubinGlobal {
  std::string symbol;
  std::string initial_value;
};

struct Cubin {
  int architecture = 0;
  std::vector<CubinKernel> kernels;
  std::vector<CubinGlobal> globals;
};

/// Fails with CUDA_ERROR_INVALID_IMAGE. It reads the file by itself and shares nothing with hone's
/// own reader, so that a mistake there shows.
[[nodiscard]] Cubin read_cubin(const void* image);

}  // namespace standin
