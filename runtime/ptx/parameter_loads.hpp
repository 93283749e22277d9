#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ptx/module.hpp"

namespace hone::ptx {

/// An instruction's type, such as {'f', 4} for "ld.global.f32".
struct ScalarType {
  char kind = 0;  ///< 'b', 'u', 's' or 'f'; 0 for any other type
  std::uint32_t size = 0;

  friend auto operator<=>(const ScalarType&, const ScalarType&) = default;
};

/// Of the last part of an opcode, or of a qualifier.
[[nodiscard]] ScalarType scalar_type(std::string_view text);

/// The low bits that the type has, extended to 64 as a load of that type would.
[[nodiscard]] std::uint64_t extended(std::uint64_t bits, ScalarType type);

/// An address such as [name] or [name+8].
struct Place {
  std::string_view name;
  std::int64_t offset = 0;
};

[[nodiscard]] std::optional<Place> as_place(const Operand& address);

/// An ld.param that names one of the kernel's own parameters.
struct ParameterLoad {
  std::size_t position = 0;
  std::uint64_t offset = 0;
  ScalarType type;
};

[[nodiscard]] std::optional<ParameterLoad> as_parameter_load(const Function& kernel,
                                                             const Instruction& instruction);

/// Each element of such a load, with its register. None for any other instruction.
[[nodiscard]] std::vector<std::pair<ParameterLoad, const Operand*>> parameter_words(
    const Function& kernel, const Instruction& instruction);

}  // namespace hone::ptx
