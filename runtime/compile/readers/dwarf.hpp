#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ptx/module.hpp"

// The debugging information in PTX, as far as it describes types. NVRTC writes DWARF 2.
namespace hone::dwarf {

enum class Tag : std::uint16_t {
  none = 0x00,
  array = 0x01,
  class_type = 0x02,
  enumeration = 0x04,
  parameter = 0x05,
  member = 0x0d,
  pointer = 0x0f,
  reference = 0x10,
  structure = 0x13,
  alias = 0x16,
  union_type = 0x17,
  inheritance = 0x1c,
  subrange = 0x21,
  base = 0x24,
  const_type = 0x26,
  function = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
  rvalue_reference = 0x42,
};

struct Entry {
  Tag tag{};
  std::string name;
  std::string symbol;
  std::uint64_t type = 0;  ///< another entry's offset; 0 for none
  std::uint64_t size = 0;
  std::uint64_t encoding = 0;
  std::uint64_t member_offset = 0;
  bool is_declaration = false;
  bool is_bit_field = false;
  std::uint64_t count = 0;
  std::vector<std::uint64_t> children;
};

/// By offset.
using Entries = std::map<std::uint64_t, Entry>;

/// Throws Error if the sections are malformed.
[[nodiscard]] Entries read(const ptx::Module& module);

}  // namespace hone::dwarf
