#pragma once

#include <functional>

#include "model/source.hpp"
#include "ptx/analyses/dataflow.hpp"

// Where one allocation ends and another begins, only a kernel's offsets tell which of the two a
// pointer belongs to.
namespace hone::ptx {

/// A bit for each argument that an address may be computed from.
using OriginOf = std::function<std::uint64_t(const Function&, const Operand& address)>;

/// The pointers that may be the end of their array although no argument is negative: a thread may
/// reach below one, and nowhere at or above it. Not all need be among the known `pointers`,
/// since `__ldg` shows none, so numbers may get a bit too.
[[nodiscard]] std::uint64_t backward_pointers(const Functions& functions, const Dataflow& flow,
                                              const OriginOf& origin_of, std::uint64_t pointers);

/// The bytes of the arguments that hold the signs of what addresses are computed from.
[[nodiscard]] std::vector<PointerPlace> signs_of_offsets(const Functions& functions,
                                                         const Dataflow& flow);

}  // namespace hone::ptx
