#pragma once

#include <optional>
#include <string>

#include "emulator/emulator.hpp"
#include "space/space.hpp"

namespace hone::test {

/// One launch of a Specimen.
struct SpecimenCall {
  Dim grid;
  Dim block;
  int n = 0;
  /// How many elements each array starts after an aligned address.
  int skew = 0;
  /// Which byte of `plan` the host takes for another value than it has.
  std::optional<std::size_t> mistaken_byte;
};

/// A kernel with these parameters, and memory for it:
///
///     struct Knobs { int steps; short shift; float scale; char4 picks; };
///     struct Plan { long long far; int width; short back; unsigned char mask; float gain; };
///     __constant__ Plan plan;
///     k(const float* a, const unsigned char* b, float* out, unsigned char* bytes, double* wide,
///       unsigned* sums, Knobs knobs, int n)
///
/// Each array has room for an element for each thread, and 8 more on either side.
class Specimen {
 public:
  /// What a variant's PTX is, and how it is launched.
  struct Rewritten {
    ptx::Module module;
    Geometry geometry;
    Variant variant;
    std::vector<std::string> warnings;  ///< of the pins that were not obeyed
  };

  /// Of the kernel's body. It may call `float helper(float, int)`, which is never inlined.
  Specimen(const std::string& body, const SpecimenCall& call, const std::string& arch = "sm_90");

  /// With those pins of HONE_FLAGS, and the baseline's value on every other axis.
  [[nodiscard]] Rewritten rewritten(const std::string& flags) const;
  [[nodiscard]] Build assembled(const Rewritten& variant) const;

  [[nodiscard]] const Traits& traits() const { return first_stage_->traits; }
  [[nodiscard]] const Bytes& memory() const { return memory_; }
  /// For a copy of memory() at that address.
  [[nodiscard]] std::vector<Bytes> arguments(std::uint64_t address) const;

  /// The memory after the variant has run in the emulator.
  [[nodiscard]] Bytes emulated(const Rewritten& variant, emulator::Counts* counts = nullptr) const;

 private:
  SpecimenCall call_;
  std::string arch_;
  SharedBuild first_stage_;
  std::uint64_t array_bytes_;
  Bytes memory_;
};

}  // namespace hone::test
