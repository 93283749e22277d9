#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hone {

using Bytes = std::vector<std::uint8_t>;

[[nodiscard]] inline std::string_view as_text(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline Bytes copy_bytes(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::uint8_t*>(data);
  return {first, first + size};
}

}  // namespace hone
