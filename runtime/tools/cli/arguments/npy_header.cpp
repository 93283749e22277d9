#include "tools/cli/arguments/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string>
#include <string_view>

namespace hone::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 1 << 20;

[[noreturn]] void garbled(const std::string& expected) {
  throw NpyError("its header is garbled: expected " + expected);
}

// Reads the few Python literals that a header is made of.
class Literals {
 public:
  explicit Literals(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    skip_space();
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  void expect(std::string_view token) {
    if (!take(token)) {
      garbled(std::string(token));
    }
  }

  void expect_end() {
    skip_space();
    if (!rest_.empty()) {
      garbled("nothing after }");
    }
  }

  /// Calls `item` for each of a list with commas between, and maybe after.
  template <class Item>
  void items(std::string_view open, std::string_view close, Item item) {
    expect(open);
    while (!take(close)) {
      item();
      if (!take(",")) {
        expect(close);
        return;
      }
    }
  }

  std::string string() {
    for (const std::string_view quote : {"'", "\""}) {
      if (take(quote)) {
        const auto end = std::ranges::find_if(
            rest_, [&](char c) { return c == quote.front() || c < ' ' || c > '~'; });
        std::string text(rest_.begin(), end);
        rest_.remove_prefix(text.size());
        expect(quote);
        return text;
      }
    }
    garbled("a string");
  }

  bool boolean() {
    const bool value = take("True");
    if (!value && !take("False")) {
      garbled("True or False");
    }
    return value;
  }

  std::uint64_t size() {
    skip_space();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) {
      garbled("a size");
    }
    rest_.remove_prefix(end - rest_.data());
    take("L");  // as Python 2 wrote a long
    return value;
  }

 private:
  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

ScalarType scalar_type(char letter, std::size_t size) {
  switch (letter) {
    case 'b':
      return {TypeKind::boolean, size};
    case 'i':
      return {TypeKind::signed_integer, size};
    case 'u':
      return {TypeKind::unsigned_integer, size};
    case 'f':
      return {size == 2 ? TypeKind::half : TypeKind::floating, size};
    case 'c':
      return {TypeKind::floating, size % 2 == 0 ? size / 2 : 0};
    default:
      return {};
  }
}

void read_element_type(Literals& literals, NpyHeader& header) {
  if (literals.take("[")) {
    throw NpyError("it is a structured array; save an array of plain numbers");
  }
  const std::string text = literals.string();
  if (text.size() >= 3 && text.find_first_of("<>|=") == 0) {
    std::size_t size = 0;
    const char* const last = text.data() + text.size();
    if (std::from_chars(text.data() + 2, last, size).ptr == last) {
      header.type = scalar_type(text[1], size);
      header.parts = text[1] == 'c' ? 2 : 1;
      header.big_endian = text[0] == '>';
    }
  }
  if (!is_number(header.type)) {
    throw NpyError("its element type is '" + text +
                   "'; hone reads bool, integers, float16 to float64, and complex numbers");
  }
}

NpyHeader parse(std::string_view text) {
  NpyHeader header;
  Literals literals(text);
  std::set<std::string> missing{"descr", "fortran_order", "shape"};
  const std::string keys = "'descr', 'fortran_order' and 'shape', once each";
  literals.items("{", "}", [&] {
    const std::string key = literals.string();
    if (missing.erase(key) == 0) {
      garbled(keys);
    }
    literals.expect(":");
    if (key == "descr") {
      read_element_type(literals, header);
    } else if (key == "fortran_order") {
      header.fortran_order = literals.boolean();
    } else {
      literals.items("(", ")", [&] { header.shape.push_back(literals.size()); });
    }
  });
  literals.expect_end();
  if (!missing.empty()) {
    garbled(keys);
  }
  return header;
}

std::string read_up_to(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(file.gcount());
  return bytes;
}

std::string read_exactly(std::istream& file, std::size_t count) {
  std::string bytes = read_up_to(file, count);
  if (bytes.size() < count) {
    throw NpyError("it is cut short inside its header");
  }
  return bytes;
}

std::size_t read_unsigned(std::istream& file, std::size_t size) {
  const std::string bytes = read_exactly(file, size);
  std::size_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    value |= std::size_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  }
  return value;
}

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
  const std::string start = read_up_to(file, magic.size());
  if (start.starts_with("PK")) {
    throw NpyError("it is a .npz archive; write one array with numpy.save");
  }
  if (start != magic) {
    throw NpyError("it is not a .npy file; write one with numpy.save");
  }
  const std::size_t major = read_unsigned(file, 1);
  const std::size_t minor = read_unsigned(file, 1);
  if (major < 1 || major > 3 || minor != 0) {
    throw NpyError("its format version is " + std::to_string(major) + "." + std::to_string(minor) +
                   "; hone reads 1.0, 2.0 and 3.0");
  }
  const std::size_t length = read_unsigned(file, major == 1 ? 2 : 4);
  if (length > max_header_bytes) {
    garbled("a length of at most 1 MiB");
  }
  return parse(read_exactly(file, length));
}

}  // namespace hone::cli
