#pragma once

#include <string>
#include <string_view>

// Values as CBOR, for the cache and the workers. The definitions are in codec_fields.hpp, which is
// slow to compile: one file of each layer includes it and instantiates what the layer needs.
namespace hone {

template <class T>
[[nodiscard]] std::string encode(const T& value);

/// A missing field keeps its default, and an unknown one is passed over. Throws Error.
template <class T>
[[nodiscard]] T decode(std::string_view data);

}  // namespace hone
