#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "hone/argument.hpp"
#include "hone/buffer.hpp"
#include "tools/cli/arguments/contents.hpp"

namespace hone::cli {

/// An ARG that fits its parameter: ready to pass, or a buffer that is still to be made.
using ParsedArgument = std::variant<Argument, Contents>;

/// Needs no GPU, so that a slip is found before any is asked for. Throws UsageError, or NpyError.
[[nodiscard]] std::vector<ParsedArgument> parse_arguments(const std::string& kernel,
                                                          const std::vector<Parameter>& parameters,
                                                          const std::vector<std::string>& words);

struct DeviceArguments {
  std::vector<Argument> list;
  std::vector<Buffer<std::byte>> buffers;  ///< what `list` points to
};

/// It fits any pointer: a T1 problem may fill a buffer with another type than the kernel's.
[[nodiscard]] Argument argument_of(Buffer<std::byte>& buffer);

[[nodiscard]] DeviceArguments upload(std::vector<ParsedArgument> arguments, std::uint64_t seed);

}  // namespace hone::cli
