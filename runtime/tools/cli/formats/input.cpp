#include "tools/cli/formats/input.hpp"

#include <array>
#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace hone::cli {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr std::string_view no_break_space = "\xc2\xa0";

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
      throw FormatError("it is longer than " + byte_count(most));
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
  std::optional<std::string> text = to_utf8(bytes);
  if (!text) {
    throw FormatError(
        "it holds zero bytes or broken UTF-16; save it as UTF-8, or as UTF-16 with a byte-order "
        "mark");
  }
  return *std::move(text);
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
