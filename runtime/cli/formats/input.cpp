#include "cli/formats/input.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "cli/text.hpp"

namespace hone::cli {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view no_break_space = "\xc2\xa0";

void append_utf8(std::string& text, char32_t code) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const char32_t lead = trailing == 0 ? 0 : 0xff80U >> trailing;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
  }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) {
    throw FormatError("it is not text, or is UTF-16 that has been cut short; save it as UTF-8");
  }
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) * 256U +
           static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 2 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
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

std::string read_bytes(const std::string& path, std::size_t most) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  std::string bytes;
  std::array<char, 65536> piece{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (bytes.size() > most) {
      throw FormatError("it is longer than " + size_text(most));
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw FormatError("cannot read it: " + std::generic_category().message(errno));
  }
  return bytes;
}

std::string decoded(std::string_view bytes) {
  if (bytes.starts_with("\x1f\x8b")) {
    throw FormatError("it is compressed; unpack it with gunzip");
  }
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text = big || little ? from_utf16(bytes, big) : std::string(bytes);
  if (text.find('\0') != std::string::npos) {
    throw FormatError("it is not UTF-8 or UTF-16 text; save it as UTF-8");
  }
  replace_all(text, utf8_mark, "");
  replace_all(text, no_break_space, " ");
  replace_all(text, "\r\r\n", "\n");
  replace_all(text, "\r\n", "\n");
  replace_all(text, "\r", "\n");
  return text + '\n';
}

}  // namespace hone::cli
