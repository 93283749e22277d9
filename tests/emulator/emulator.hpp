#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/geometry.hpp"
#include "ptx/module.hpp"
#include "support/bytes.hpp"

// Runs PTX on the host, so that a pass's results can be checked with no GPU. It knows the
// instructions that the tests' kernels need, and throws std::runtime_error at any other, at an
// access that is misaligned or out of bounds, and at a launch that the kernel's directives forbid.
namespace hone::test::emulator {

/// Where `memory` lies.
inline constexpr std::uint64_t global_base = std::uint64_t{0x7f} << 32U;

/// How often the threads have run each opcode.
using Counts = std::map<std::string, std::uint64_t>;

/// Blocks run one after another, and their threads in turn from one barrier to the next. A
/// launch that has a direction is one of those that go backwards.
Counts launch(const ptx::Module& module, const std::string& kernel, const Geometry& geometry,
              std::vector<Bytes> arguments, Bytes& memory);

}  // namespace hone::test::emulator
