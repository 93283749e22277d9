#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The CBOR reader recurses with no limit, and copies byte strings one byte at a time, which would
// be most of what a cached choice costs a run. So it is given only a record's outline.
namespace hone::codec {

/// `data`, with a reference into it in place of each byte string. Throws Error unless it is one
/// whole item, with no tag and not nested too deep.
[[nodiscard]] std::string outline_of(std::string_view data);

/// What a byte string of an outline stands for.
[[nodiscard]] std::span<const std::uint8_t> follow(std::span<const std::uint8_t> reference);

}  // namespace hone::codec
