#pragma once

#include <cstdint>

// The second process of the contract suite. It launches indirect.cu on a table of pointers:
//   driver-contract-child CUBIN TABLE COUNT [START BYTES]
// With START and BYTES, it first maps the block on `block_descriptor` at START.
namespace hone::test {

inline constexpr int block_descriptor = 100;

enum class ChildExit : std::uint8_t { ran, failed, address_taken, lasting_fault };

}  // namespace hone::test
