#pragma once

#include <functional>

#include "model/source.hpp"
#include "ptx/analyses/dataflow.hpp"

// Where one allocation ends and another begins, only a kernel's offsets tell which of the two a
// pointer belongs to.
namespace hone::ptx {

/// A bit for each pointer that an address may be computed from.
using PointersOf = std::function<std::uint64_t(const Function&, const Operand& address)>;

/// The pointers that may be the end of their array although no argument is negative: a thread may
/// reach below one, and nowhere at or above it.
[[nodiscard]] std::uint64_t backward_pointers(const Functions& functions, const Dataflow& flow,
                                              const PointersOf& pointers_of);

/// The bytes of the arguments that hold the signs of what addresses are computed from.
[[nodiscard]] std::vector<PointerPlace> signs_of_offsets(const Functions& functions,
                                                         const Dataflow& flow);

}  // namespace hone::ptx
