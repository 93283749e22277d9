#pragma once

#include <array>
#include <optional>

#include "emulator/arithmetic.hpp"
#include "support/bytes.hpp"

namespace hone::test::emulator {

/// Where a block's shared memory lies, and a thread's own: its local memory and all parameters.
inline constexpr std::uint64_t shared_base = 0x1000'0000;
inline constexpr std::uint64_t own_base = 0x2000'0000;

inline constexpr std::uint8_t unset_byte = 0xcd;

/// A place among a thread's values, which hold constants and addresses too.
using Slot = std::size_t;

/// %tid, %ntid, %ctaid and %nctaid come first, each in x, y and z.
inline constexpr Slot index_slots = 12;

struct Variable {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

struct Step {
  enum class Kind : std::uint8_t {
    compute,
    load,
    store,
    add_atomically,
    jump,
    call,
    leave,
    barrier,
    none
  };

  Kind kind = Kind::none;
  std::string opcode;
  std::optional<Slot> predicate;
  bool is_negated = false;
  std::vector<Slot> values;  ///< the result, or what is loaded or stored
  std::array<Slot, 3> inputs{};
  Arithmetic compute;
  ptx::ScalarType type;
  std::int64_t offset = 0;  ///< from the address in the first input
  std::size_t target = 0;
  /// From and to: for a call's arguments, and then for its results.
  std::array<std::vector<std::pair<Variable, Variable>>, 2> copies;
};

/// A module's functions, one after another. None may call itself.
struct Code {
  std::vector<Step> steps;
  std::vector<Value> initial;
  std::uint64_t shared_bytes = 0;
  Bytes own;  ///< at the start, with the values of the __constant__ variables
  std::size_t entry = 0;
  std::vector<Variable> parameters;  ///< the kernel's
};

[[nodiscard]] Code decode(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace hone::test::emulator
