#pragma once

#include <memory>
#include <string>

#include "space/space.hpp"

namespace hone::test {

/// A kernel that divides and takes roots in 40 registers.
inline Build plain_build() {
  return {.code = "baseline",
          .resources = {.registers = 40},
          .traits = {.uses_float = true, .divides = true, .takes_roots = true}};
}

inline Space make_space(const Shape& shape, const std::string& flags = "",
                        const Build& build = plain_build(), double precision = 1e-5) {
  const Pins pins = pins_for(parse_flags(flags, "test"), "k");
  return {{"k", pins, pins.options},
          {std::make_shared<const Build>(build), shape.data(), known_architecture(90), precision}};
}

}  // namespace hone::test
