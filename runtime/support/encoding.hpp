#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hone {

/// A file's text, without its byte-order mark. The mark alone tells UTF-16, which becomes UTF-8.
/// Any other bytes stay as they are. Nothing if it is broken UTF-16, or holds a zero character.
[[nodiscard]] std::optional<std::string> to_utf8(std::string_view bytes);

}  // namespace hone
