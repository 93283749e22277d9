#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

#include "tools/cli/arguments/npy_header.hpp"
#include "tools/cli/arguments/scalar.hpp"

// These throw NpyError.
namespace hone::cli {

/// Numbers in C order and the GPU's byte order. A complex number is two of them.
struct Array {
  ScalarType type;
  std::vector<std::byte> bytes;

  [[nodiscard]] std::size_t count() const { return bytes.size() / type.size; }
};

[[nodiscard]] Array read_npy(std::istream& file);
[[nodiscard]] Array read_npy(const std::string& path);

/// Refuses to change any value, except that float64 is rounded to float32.
[[nodiscard]] Array convert(Array array, ScalarType type);

}  // namespace hone::cli
