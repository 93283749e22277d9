#include "support/encoding.hpp"

#include <iconv.h>

#include <cstdint>

namespace hone {
namespace {

/// iconv takes the byte order from the mark, and drops it.
std::optional<std::string> from_utf16(std::string_view bytes) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes) {
  std::optional<std::string> text =
      bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")
          ? from_utf16(bytes)
          : std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  if (text && text->find('\0') != std::string::npos) {
    return std::nullopt;
  }
  return text;
}

}  // namespace hone
