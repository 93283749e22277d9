#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hone::ptx {

struct Module;

/// What an instruction does beyond computing its first operand from the others.
enum Quality : std::uint32_t {
  resultless = 1U << 0U,  ///< its first operand is an input too
  moves = 1U << 1U,       ///< it does no arithmetic, whatever its type
  compares = 1U << 2U,    ///< no value passes through it
  multiplies = 1U << 3U,
  adds = 1U << 4U,
  warp_wide = 1U << 5U,
  block_wide = 1U << 6U,
  cluster_wide = 1U << 7U,
  orders = 1U << 8U,        ///< it may pass data between threads
  communicates = 1U << 9U,  ///< and those need not be of one block
  atomic = 1U << 10U,
  textures = 1U << 11U,
  reads_anywhere = 1U << 12U,  ///< and not only where its operands point
  writes_anywhere = 1U << 13U,
  makes_address = 1U << 14U,  ///< that no operand shows
  grows_stack = 1U << 15U,
};

enum class StateSpace : std::uint8_t { generic, global, constant, shared, local, param };

struct Access {
  std::size_t operand = 0;
  StateSpace space = StateSpace::generic;
  bool reads = false;
  bool writes = false;

  [[nodiscard]] bool may_be_global() const {
    return space == StateSpace::generic || space == StateSpace::global;
  }

  friend bool operator==(const Access&, const Access&) = default;
};

/// All that the analyses may believe of an instruction.
struct Meaning {
  std::uint32_t qualities = 0;
  std::vector<Access> accesses;
  /// The opcode, special register or function that is not known. Then the rest is the worst case.
  std::string unknown;

  /// Whether it has any of these.
  [[nodiscard]] bool is(std::uint32_t some) const { return (qualities & some) != 0; }

  friend bool operator==(const Meaning&, const Meaning&) = default;
};

/// Gives each instruction its meaning, from the one table of what is known.
void interpret(Module& module);

}  // namespace hone::ptx
