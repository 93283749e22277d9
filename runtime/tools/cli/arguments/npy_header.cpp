#include "tools/cli/arguments/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string>
#include <string_view>

#include "support/text.hpp"
#include "tools/cli/expression/python_expression.hpp"

namespace hone::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 1 << 20;

[[noreturn]] void garbled(const std::string& expected) {
  throw NpyError("its header is garbled: expected " + expected);
}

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

void read_element_type(const expr::Value& description, NpyHeader& header) {
  if (description.list) {
    throw NpyError("it is a structured array; save an array of plain numbers");
  }
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  if (!description.string || !std::ranges::all_of(*description.string, is_printable)) {
    garbled("the name of a type for 'descr'");
  }
  const std::string& text = *description.string;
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

std::vector<std::uint64_t> read_shape(const expr::Value& shape) {
  const auto is_size = [](const expr::Value& size) {
    return size.kind == expr::Value::Kind::integer && size.integer >= 0;
  };
  if (!shape.list || !std::ranges::all_of(*shape.list, is_size)) {
    garbled("sizes for 'shape'");
  }
  std::vector<std::uint64_t> sizes(shape.list->size());
  std::ranges::transform(*shape.list, sizes.begin(), &expr::Value::integer);
  return sizes;
}

auto header_entries(std::string_view text) {
  try {
    return expr::read_dictionary(text);
  } catch (const expr::ExpressionError& error) {
    garbled(cat("a Python dictionary, which fails at character ", error.offset() + 1));
  }
}

NpyHeader parse(std::string_view text) {
  NpyHeader header;
  std::set<std::string> missing{"descr", "fortran_order", "shape"};
  const std::string keys = "'descr', 'fortran_order' and 'shape', once each";
  for (const auto& [key, value] : header_entries(text)) {
    if (missing.erase(key) == 0) {
      garbled(keys);
    }
    if (key == "descr") {
      read_element_type(value, header);
    } else if (key == "shape") {
      header.shape = read_shape(value);
    } else if (value.kind == expr::Value::Kind::boolean) {
      header.fortran_order = is_true(value);
    } else {
      garbled("True or False for 'fortran_order'");
    }
  }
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
  return parse(trim(read_exactly(file, length)));
}

}  // namespace hone::cli
