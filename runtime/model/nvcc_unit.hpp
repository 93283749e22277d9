#pragma once

#include <string>
#include <vector>

// What `hone nvcc` keeps of each source file that it compiles.
namespace hone {

struct UnitPtx {
  std::string arch;  ///< such as "compute_90" or "compute_90a"
  std::string text;
};

/// What nvcc was told for one source file, and what it made of it.
struct NvccCompile {
  std::string path;  ///< absolute
  /// nvcc's options in their order, with no input, output, phase or architecture. Each is one word
  /// by its long name, with one item of a list: "--define-macro=N=4", "--use_fast_math",
  /// "--ptxas-options=-O2". Directories are absolute.
  std::vector<std::string> options;
  std::vector<UnitPtx> ptx;
  bool is_relocatable = false;
};

}  // namespace hone
