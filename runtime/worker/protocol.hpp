#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compile/assembly.hpp"
#include "model/codec.hpp"
#include "model/source.hpp"
#include "trial/bench.hpp"
#include "trial/layout.hpp"

// A worker greets, and then answers each request with its Reply or with a Failure.
namespace hone::protocol {

/// The library and its workers must be of one build. The greeting's payload is this text.
[[nodiscard]] std::string stamp();

enum class Kind : std::uint8_t {
  greeting,
  reply,
  failure,
  load_compiler,
  describe,
  compile,
  open_snapshot,
  prepare,
  try_batching,
  trial,
  list_kernels,
  make_context,
  perturb,
  assemble,
};

struct Failure {
  enum class Type : std::uint8_t { other, setting, compile, unavailable, driver, declined, miss };
  Type type = Type::other;
  std::string message;
  int code = 0;
};

/// Call it while handling an exception.
[[nodiscard]] Failure current_failure();
[[noreturn]] void rethrow(const Failure& failure);

struct LoadCompiler {
  static constexpr Kind kind = Kind::load_compiler;
  using Reply = Toolchain;
  std::string path;
  int driver_version = 0;
  std::string nvcc;
  std::string scratch;
  std::uint64_t max_bytes = 0;  ///< of the worker's memory
  bool may_precompile = true;
};

struct CompilerInput {
  Source source;
  Recipe recipe;
  std::string arch;
};

struct Describe {
  static constexpr Kind kind = Kind::describe;
  using Reply = Signature;
  CompilerInput input;
};

struct ListKernels {
  static constexpr Kind kind = Kind::list_kernels;
  using Reply = std::vector<std::string>;
  CompilerInput input;
};

struct Compile {
  static constexpr Kind kind = Kind::compile;
  using Reply = Build;
  CompilerInput input;
};

struct Assemble {
  static constexpr Kind kind = Kind::assemble;
  using Reply = Build;
  Assembly input;
};

/// It may come before OpenSnapshot, with the addresses that the snapshot is likely to need.
struct MakeContext {
  static constexpr Kind kind = Kind::make_context;
  using Reply = bool;  // always true
  std::string device_uuid;
  std::vector<Extent> extents;
};

/// The snapshot's descriptor comes with it. The reply is false if the addresses were taken.
struct OpenSnapshot {
  static constexpr Kind kind = Kind::open_snapshot;
  using Reply = bool;
  std::string device_uuid;
  Layout layout;
};

struct Prepare {
  static constexpr Kind kind = Kind::prepare;
  using Reply = Reference;
  Build build;
  Geometry geometry;
  VerifyKernels verify_kernels;
  double precision = 0;
  std::uint64_t spare_bytes = 0;
};

struct Perturb {
  static constexpr Kind kind = Kind::perturb;
  using Reply = Reference;
  Entrant baseline;
  Perturbation perturbation = Perturbation::positive;
};

struct TryBatching {
  static constexpr Kind kind = Kind::try_batching;
  using Reply = bool;  // always true: to answer at all is to have survived
  Entrant baseline;
};

struct RunTrial {
  static constexpr Kind kind = Kind::trial;
  using Reply = Measurement;
  std::optional<Build> build;  ///< if this worker has not had it
  Entrant entrant;
  std::optional<double> enough_us;  ///< for a check; none for just one more time
};

}  // namespace hone::protocol
