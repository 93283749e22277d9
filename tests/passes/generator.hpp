#pragma once

#include <string>
#include <vector>

#include "passes/specimen.hpp"

namespace hone::test {

/// A kernel of no races, whose results do not depend on what the compiler fuses.
struct Generated {
  std::string body;
  SpecimenCall call;
  /// Pins for the variants to try: of each axis that rewrites PTX, alone and among others.
  std::vector<std::string> flags;
};

[[nodiscard]] Generated generate(std::uint64_t seed);

/// The seeds of one of `parts` equal parts: of GENERATED_KERNELS kernels, or else of `usual`.
[[nodiscard]] std::vector<std::uint64_t> seeds_of_part(int part, int parts, int usual);

}  // namespace hone::test
