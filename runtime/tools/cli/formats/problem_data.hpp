#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "hone/argument.hpp"
#include "tools/cli/formats/problem.hpp"

// The values of a problem's arguments. All here throws FormatError, and needs no GPU.
namespace hone::cli {

/// One for each of the kernel's parameters, with null where a buffer is still to be made.
[[nodiscard]] std::vector<Argument> match_arguments(const Problem& problem,
                                                    const std::vector<Parameter>& signature,
                                                    std::vector<std::string>& warnings);

/// What a buffer or a global starts with. `seed` and `stream` are as for generate().
[[nodiscard]] std::vector<std::byte> data_of(const ProblemArgument& argument, std::uint64_t seed,
                                             std::uint32_t stream);

}  // namespace hone::cli
