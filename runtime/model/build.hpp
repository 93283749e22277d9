#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hone/report.hpp"
#include "model/source.hpp"
#include "support/bytes.hpp"

namespace hone {

/// How a kernel reaches global memory.
struct Accesses {
  bool synchronizes = false;     ///< barriers, fences, atomics or volatile accesses
  bool loads_addresses = false;  ///< or has too many parameters to tell
  /// For each kind of access, a bit for each parameter that its address is computed from.
  std::vector<std::uint64_t> origins;
  std::uint64_t written = 0;  ///< a bit for each parameter that a store's address comes from

  /// A bit for each parameter that may serve as an address, and not only as an offset from one.
  std::uint64_t addresses = 0;
  std::uint64_t read = 0;     ///< as `written`, for loads
  std::uint64_t updated = 0;  ///< and for atomics
  /// It may wait for, or signal to, something outside its block. So even memory that it only reads
  /// may change while it runs.
  bool communicates = false;
  /// A bit for each pointer that may be the end of its array, as in `end[-1 - i]` or `p[index[i]]`.
  std::uint64_t backward = 0;
  /// Any pointer may be if one of these bytes of the arguments has its sign set.
  std::vector<PointerPlace> signs;

  friend bool operator==(const Accesses&, const Accesses&) = default;
};

struct PointerUse {
  PointerPlace place;
  bool is_written = false;   ///< the memory behind it
  bool is_backward = false;  ///< as in Accesses

  friend bool operator==(const PointerUse&, const PointerUse&) = default;
};

/// The blocks that a kernel is seen to be right for. Each allows fewer than the one before.
enum class BlockUse : std::uint8_t {
  any,
  whole_warps,
  shared_per_thread,  ///< any, if its dynamic shared memory grows with the block
  fixed,              ///< perhaps only the one that it was written for
};

/// What may run in any order, and under other real indices than its source sees.
enum class Independence : std::uint8_t { none, blocks, threads };

/// The stack that one call of a device function takes.
struct StackFrame {
  std::string function;
  int bytes = 0;
};

/// What a kernel's PTX shows, with the functions that it calls.
struct Traits {
  bool cooperates = false;  ///< shared memory, barriers or shuffles: the block's shape matters
  bool has_atomics = false;
  bool uses_textures = false;
  bool uses_float = false;
  bool divides = false;  ///< precisely, in float
  bool takes_roots = false;
  bool quotient_becomes_integer = false;
  bool root_becomes_integer = false;
  bool limits_registers = false;  ///< by launch bounds or __maxnreg__, which beat the flag
  std::int64_t max_threads = 1024;
  bool has_launch_bounds = false;
  std::int64_t min_blocks = 0;     ///< of the launch bounds
  std::int64_t max_registers = 0;  ///< of __maxnreg__
  bool rough_quotient_becomes_integer = false;
  bool may_fuse = false;  ///< it multiplies floating-point numbers
  std::vector<std::uint64_t> parameter_sizes;
  Accesses accesses;
  bool syncs_grid = false;
  bool has_clusters = false;
  std::int64_t cluster_blocks = 0;  ///< 0 if the launch is to say

  /// An instruction, special register or external function that the analyses do not know.
  std::string unknown;
  std::optional<Dim> required_block;
  std::vector<BlockUse> block_uses;  ///< in launches of one, two and three dimensions
  bool has_unbounded_stack = false;  ///< by recursion, indirect calls or alloca
  std::vector<StackFrame> frames;    ///< of what it calls, if so
  std::vector<std::string> globals_read;
  std::vector<std::string> globals_written;
  bool uses_context = false;  ///< its heap, or its buffer for printf
  /// Two builds that have the same, and not an empty one, are sure to fuse the same operations.
  std::string fusion;
  Independence independence = Independence::none;
  /// For a kernel that has a struct parameter: all that it reaches memory through, if that is
  /// known.
  std::vector<PointerUse> pointers;
  bool has_precise_quotients = false;  ///< or roots, in float or double
  std::int64_t instructions = 0;       ///< of the kernel's own PTX
  bool is_linked = false;              ///< its code is not all in its own PTX
  bool launches_kernels = false;
  std::vector<PointerPlace> handles;  ///< of textures and surfaces, among the arguments
  bool has_other_handles = false;     ///< from memory, or by a way that is not followed
  std::vector<Constant> constants;    ///< that the kernel itself computes with; they have no bits
  bool has_narrow_accesses = false;   ///< of global memory, in pieces of one or two bytes
};

/// A __device__ or __constant__ variable.
struct Global {
  std::string name;  ///< as the source has it
  std::string symbol;
  std::uint64_t size = 0;
  bool written = false;  ///< by any kernel of the module
  bool escapes = false;  ///< its address is stored somewhere
  bool starts_nonzero = false;
  bool is_managed = false;
};

struct SlowCompile {
  double seconds = 0;  ///< of CPU time
  std::string ptx;     ///< the kernel's, as NvccKernel has it
  std::string arch;
};

/// One variant's code.
struct Build {
  Bytes image;  ///< a cubin, or PTX where NVRTC is too old for the GPU
  bool is_ptx = false;
  std::string symbol;
  std::string code;    ///< the same for builds whose kernel runs the same instructions
  std::string module;  ///< the same for builds that differ only in the kernel asked for
  Resources resources;
  Traits traits;
  std::vector<Global> globals;
  /// Only after a slow compile, so that variants can be made without another.
  std::optional<SlowCompile> slow{};

  /// Whether the module's globals hold state, which two copies of it would split.
  [[nodiscard]] bool is_stateful() const {
    return std::ranges::any_of(globals, [](const Global& g) { return g.written || g.escapes; });
  }
};

using SharedBuild = std::shared_ptr<const Build>;

/// The two of trial/verify_kernels.cuh.
struct VerifyKernels {
  Build changes;
  Build differences;
};

struct GlobalValue {
  std::string name;
  Bytes bytes;  ///< from its start; may be fewer than it has
};

/// The NVRTC that the compile workers load, and the nvcc that they fall back on.
struct Toolchain {
  std::string version;  ///< such as "13.0"
  std::string path;
  std::string identity;  ///< tells patch releases apart
  std::vector<int> archs;
  std::vector<std::string> include_dirs;
  std::string nvcc;  ///< its path; empty if there is none
  std::string nvcc_identity;
};

}  // namespace hone
