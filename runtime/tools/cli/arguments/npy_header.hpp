#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <stdexcept>
#include <vector>

#include "tools/cli/arguments/scalar.hpp"

namespace hone::cli {

/// A .npy file cannot be read, or its values do not fit.
class NpyError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct NpyHeader {
  ScalarType type;
  std::size_t parts = 1;  ///< 2 for complex numbers
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

/// Takes format versions 1 to 3, and leaves `file` at the data.
[[nodiscard]] NpyHeader read_npy_header(std::istream& file);

}  // namespace hone::cli
