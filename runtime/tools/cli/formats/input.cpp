#include "tools/cli/formats/input.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <system_error>

#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view no_break_space = "\xc2\xa0";

std::string from_utf16(std::string_view bytes, bool big_endian) {
  iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
  std::string text(2 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left != 0) {
    throw FormatError("it cannot be read as UTF-16; save it as UTF-8");
  }
  text.resize(text.size() - out_left);
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t start = 0;
  for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos;) {
    result.append(text, start, at - start).append(to);
    start = at + from.size();
  }
  text = result.append(text, start);
}

}  // namespace

std::string read_bytes(std::FILE* file, std::size_t most) {
  std::string bytes;
  std::array<char, 65536> piece{};
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
    if (bytes.size() > most) {
      throw FormatError("it is longer than " + size_text(most));
    }
  }
  if (file == nullptr || std::ferror(file) != 0) {
    throw FormatError("cannot read it: " + std::generic_category().message(errno));
  }
  return bytes;
}

std::string read_bytes(const std::string& path, std::size_t most) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  return read_bytes(file.get(), most);
}

std::string as_utf8(std::string_view bytes) {
  if (bytes.starts_with("\x1f\x8b")) {
    throw FormatError("it is compressed; unpack it with gunzip");
  }
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text = big || little ? from_utf16(bytes, big) : std::string(bytes);
  if (text.find('\0') != std::string::npos) {
    throw FormatError("it is not UTF-8 or UTF-16 text; save it as UTF-8");
  }
  return text;
}

std::string decoded(std::string_view bytes) {
  std::string text = as_utf8(bytes);
  replace_all(text, utf8_mark, "");
  replace_all(text, no_break_space, " ");
  replace_all(text, "\r\r\n", "\n");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  return text + '\n';
}

}  // namespace hone::cli
