#pragma once

#include <functional>
#include <map>

#include "ptx/parameter_loads.hpp"

namespace hone::ptx {

/// By position and offset, as a ParameterLoad has them.
using KnownBytes = std::map<std::pair<std::size_t, std::uint64_t>, std::uint8_t>;

/// Nothing for an instruction that is no load of the kind that is to be folded.
using AsLoad = std::function<std::optional<ParameterLoad>(const Instruction&)>;

/// Of a pass's arguments, which are {position, offset, size, bits} for each number. Throws
/// CompileError unless each lies within what `size_at` gives for its position.
[[nodiscard]] KnownBytes known_bytes(std::span<const std::int64_t> numbers,
                                     const std::function<std::uint64_t(std::size_t)>& size_at);

/// Makes constants of the kernel's loads of known bytes.
void fold_loads(Function& kernel, const KnownBytes& known, const AsLoad& as_load);

}  // namespace hone::ptx
