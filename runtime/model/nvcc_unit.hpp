#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/source.hpp"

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
};

/// What variants are made from. It lies outside the program, unless the user has it embedded.
struct NvccUnit {
  std::vector<NvccKernel> kernels;  ///< in the order of the index
  std::optional<Source> source;
};

/// One kernel for one virtual architecture.
struct IndexedKernel {
  std::string symbol;
  std::string arch;
  /// Of its PTX, its variables' initial values and ptxas's options. It stays the same when other
  /// code of the file is edited.
  std::string hash;
  std::vector<std::uint64_t> parameter_sizes;
  std::vector<std::string> variables;  ///< as NvccKernel has them
  std::string obstacle;                ///< why it can have no variants; empty if it can
};

/// What each object holds: enough to find a choice and to launch it.
struct UnitIndex {
  std::string path;
  std::vector<IndexedKernel> kernels;
  std::string key;        ///< of the NvccUnit
  std::string directory;  ///< where that was put
  std::string embedded;   ///< or that itself, encoded
};

}  // namespace hone
