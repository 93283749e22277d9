#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace hone::test {

/// A .npy file with this header text, padded as NumPy pads it.
inline std::string npy_file(std::string header, const std::string& data, int version = 1) {
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  header.append(63 - (8 + length_bytes + header.size()) % 64, ' ');
  header += '\n';
  std::string file = std::string("\x93NUMPY") + static_cast<char>(version) + '\0';
  for (std::size_t i = 0; i < length_bytes; ++i) {
    file += static_cast<char>(header.size() >> (8 * i));
  }
  return file + header + data;
}

inline std::string npy_header(const std::string& type, const std::vector<std::size_t>& shape,
                              bool fortran_order = false) {
  std::string sizes;
  for (const std::size_t size : shape) {
    sizes += std::to_string(size) + ", ";
  }
  return "{'descr': '" + type + "', 'fortran_order': " + (fortran_order ? "True" : "False") +
         ", 'shape': (" + sizes + "), }";
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  const auto* const first = reinterpret_cast<const char*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

template <class T>
std::string npy_vector(const std::string& type, const std::vector<T>& values) {
  return npy_file(npy_header(type, {values.size()}), bytes_of(values));
}

}  // namespace hone::test
