#include "tools/cli/arguments/npy.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace hone::cli {
namespace {

std::size_t data_bytes(const NpyHeader& header) {
  std::size_t bytes = header.type.size * header.parts;
  for (const std::uint64_t extent : header.shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) {
      throw NpyError("its shape is too large to be real");
    }
  }
  return bytes;
}

// In pieces, so that a garbled shape cannot make it allocate much more than the file holds.
std::vector<std::byte> read_data(std::istream& file, std::size_t bytes) {
  constexpr std::size_t piece = 1 << 20;
  std::vector<std::byte> data;
  while (data.size() < bytes) {
    const std::size_t start = data.size();
    data.resize(start + std::min(piece, bytes - start));
    if (!file.read(reinterpret_cast<char*>(&data[start]),
                   static_cast<std::streamsize>(data.size() - start))) {
      throw NpyError("it is cut short: its shape needs " + std::to_string(bytes) +
                     " bytes of data, and it has " + std::to_string(start + file.gcount()));
    }
  }
  if (file.peek() != std::istream::traits_type::eof()) {
    throw NpyError("it has more than the " + std::to_string(bytes) +
                   " bytes of data that its shape needs");
  }
  return data;
}

void swap_bytes(std::vector<std::byte>& data, std::size_t size) {
  for (std::size_t at = 0; at < data.size(); at += size) {
    std::reverse(data.data() + at, data.data() + at + size);
  }
}

std::vector<std::byte> to_c_order(const std::vector<std::byte>& data, const NpyHeader& header) {
  const std::size_t item = header.type.size * header.parts;
  std::vector<std::byte> ordered(data.size());
  for (std::size_t from = 0; from < data.size() / item; ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::uint64_t extent : header.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(&data[from * item], item, &ordered[to * item]);
  }
  return ordered;
}

bool may_convert(Number value, ScalarType from, ScalarType to) {
  if (from == float64 && to == float32) {
    return std::isfinite(nearest(to, value)) == std::isfinite(value);
  }
  return holds(to, value);
}

}  // namespace

Array read_npy(std::istream& file) {
  const NpyHeader header = read_npy_header(file);
  Array array{header.type, read_data(file, data_bytes(header))};
  if (header.big_endian) {
    swap_bytes(array.bytes, header.type.size);
  }
  if (header.fortran_order) {
    array.bytes = to_c_order(array.bytes, header);
  }
  return array;
}

Array read_npy(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw NpyError(std::generic_category().message(errno));
  }
  if (std::filesystem::is_directory(path)) {
    throw NpyError("it is a directory");
  }
  return read_npy(file);
}

Array convert(Array array, ScalarType type) {
  if (array.type == type) {
    return array;
  }
  Array converted{type, std::vector<std::byte>(array.count() * type.size)};
  for (std::size_t i = 0; i < array.count(); ++i) {
    const Number value = load(array.type, &array.bytes[i * array.type.size]);
    if (!may_convert(value, array.type, type)) {
      throw NpyError("it holds " + to_string(array.type) + ", and its value " + to_text(value) +
                     " at index " + std::to_string(i) + " does not fit " + to_string(type) +
                     "; save it with values that do");
    }
    store(type, value, &converted.bytes[i * type.size]);
  }
  return converted;
}

}  // namespace hone::cli
