#pragma once

#include <cstdint>
#include <functional>

#include "ptx/parameter_loads.hpp"

namespace hone::test::emulator {

/// A register's bits. Those above its type's width mean nothing.
using Value = std::uint64_t;

using Arithmetic = std::function<Value(Value a, Value b, Value c)>;

/// What an instruction computes from its inputs. Throws for one that is not known.
[[nodiscard]] Arithmetic arithmetic_of(const ptx::Instruction& instruction);

}  // namespace hone::test::emulator
