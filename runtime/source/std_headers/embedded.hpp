#pragma once

#include <span>
#include <string_view>

namespace hone::standard {

struct EmbeddedFile {
  std::string_view path;  ///< within files/, or else within hone's include/
  std::string_view text;
};

/// Embed.cmake writes its definition.
[[nodiscard]] std::span<const EmbeddedFile> embedded_files();

/// Throws std::logic_error if there is no such file.
[[nodiscard]] std::string_view text_of(std::string_view path);

}  // namespace hone::standard
