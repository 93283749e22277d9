#pragma once

#include <string>
#include <string_view>

#include "fuzz/target.hpp"
#include "model/choice.hpp"
#include "model/signature.hpp"

// What more than one target starts from.
namespace hone::fuzz {

/// The pieces between spaces.
[[nodiscard]] Texts words_in(std::string_view text);
/// Little-endian with a byte order mark, from ASCII.
[[nodiscard]] std::string as_utf16(std::string_view text);
/// The texts of the checkout's files that match a glob.
[[nodiscard]] Texts files_like(const std::string& pattern);

[[nodiscard]] Build sample_build();
[[nodiscard]] Choice sample_choice();
[[nodiscard]] Signature sample_signature();
/// Extreme numbers, huge lengths and the other kinds of item.
[[nodiscard]] Texts cbor_words();

}  // namespace hone::fuzz
