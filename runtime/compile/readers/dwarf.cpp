#include "compile/readers/dwarf.hpp"

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::dwarf {
namespace {

/// A label counts as zero, so `label+8` is 8.
void add_data(const ptx::Directive& line, std::string& bytes) {
  const std::int64_t width =
      std::min<std::int64_t>(parse_integer(std::string_view(line.name).substr(2)).value_or(0), 64);
  for (const ptx::Operand& item : line.arguments) {
    const ptx::Operand& last = item.parts.empty() ? item : item.parts.back();
    const auto value = static_cast<std::uint64_t>(last.integer().value_or(0));
    for (int shift = 0; shift < width; shift += 8) {
      bytes += static_cast<char>(value >> shift);
    }
  }
}

std::string section_bytes(const ptx::Module& module, std::string_view name) {
  std::string bytes;
  for (const ptx::Section* section : ptx::each<ptx::Section>(module.items)) {
    if (section->name == name) {
      for (const ptx::Directive* line : ptx::each<ptx::Directive>(section->lines)) {
        add_data(*line, bytes);
      }
    }
  }
  return bytes;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes, std::uint64_t at = 0) : bytes_(bytes), at_(at) {}

  [[nodiscard]] std::uint64_t offset() const { return at_; }

  std::string_view take(std::uint64_t count) {
    if (at_ > bytes_.size() || count > bytes_.size() - at_) {
      throw Error("the compiler's debugging information ends early");
    }
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  std::uint64_t fixed(int size) {
    std::uint64_t value = 0;
    for (int i = 0; i < size; ++i) {
      value |= std::uint64_t{static_cast<unsigned char>(take(1)[0])} << 8 * i;
    }
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= shift < 64 ? (byte & 0x7fU) << shift : 0;
      if (byte < 0x80) {
        return value;
      }
    }
  }

  std::string_view text() {
    const std::string_view found = take(bytes_.find('\0', at_) - at_);
    take(1);
    return found;
  }

 private:
  std::string_view bytes_;
  std::uint64_t at_;
};

struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> attributes;  // name and form
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(Reader reader) {
  std::map<std::uint64_t, Abbreviation> table;
  while (const std::uint64_t code = reader.leb128()) {
    Abbreviation& abbreviation = table[code];
    abbreviation.tag = static_cast<Tag>(reader.leb128());
    abbreviation.has_children = reader.fixed(1) != 0;
    while (const std::uint64_t name = reader.leb128()) {
      abbreviation.attributes.emplace_back(name, reader.leb128());
    }
    reader.leb128();
  }
  return table;
}

struct Value {
  std::uint64_t number = 0;
  std::string_view data;
};

Value read_value(Reader& reader, std::uint64_t form, std::uint64_t unit) {
  // clang-format off
  switch (form) {
    case 0x01: case 0x07: case 0x10: return {reader.fixed(8)};  // addr, data8, ref_addr
    case 0x03: return {0, reader.take(reader.fixed(2))};        // block2
    case 0x04: return {0, reader.take(reader.fixed(4))};        // block4
    case 0x05: return {reader.fixed(2)};                        // data2
    case 0x06: case 0x0e: case 0x17: return {reader.fixed(4)};  // data4, strp, sec_offset
    case 0x08: return {0, reader.text()};                       // string
    case 0x09: case 0x18: return {0, reader.take(reader.leb128())};  // block, exprloc
    case 0x0a: return {0, reader.take(reader.fixed(1))};        // block1
    case 0x0b: case 0x0c: return {reader.fixed(1)};             // data1, flag
    case 0x0d: case 0x0f: return {reader.leb128()};             // sdata, udata
    case 0x11: case 0x12: case 0x13: case 0x14:                 // ref1 to ref8
      return {unit + reader.fixed(1 << (form - 0x11))};
    case 0x15: return {unit + reader.leb128()};                 // ref_udata
    case 0x19: return {1};                                      // flag_present
    default: throw Error(cat("the compiler's debugging information has the unknown form ", form));
  }
  // clang-format on
}

void set_attribute(Entry& entry, std::uint64_t name, const Value& value) {
  // clang-format off
  switch (name) {
    case 0x03: entry.name = value.data; break;
    case 0x0b: entry.size = value.number; break;
    case 0x0d: entry.is_bit_field = true; break;       // bit_size
    case 0x2f: entry.count = value.number + 1; break;  // upper_bound
    case 0x37: entry.count = value.number; break;
    case 0x38:  // data_member_location: a number, or DW_OP_plus_uconst and one
      entry.member_offset = value.data.empty() ? value.number : Reader(value.data, 1).leb128();
      break;
    case 0x3c: entry.is_declaration = value.number != 0; break;
    case 0x3e: entry.encoding = value.number; break;
    case 0x49: entry.type = value.number; break;
    case 0x6e: case 0x2007: entry.symbol = value.data; break;  // linkage_name
    default: break;
  }
  // clang-format on
}

void read_unit(Reader& reader, std::string_view abbreviation_bytes, Entries& entries) {
  const std::uint64_t unit = reader.offset();
  const std::uint64_t end = unit + 4 + reader.fixed(4);
  if (const std::uint64_t version = reader.fixed(2); version > 4) {
    throw Error(cat("the compiler wrote DWARF ", version, ", which hone cannot read"));
  }
  auto abbreviations = read_abbreviations(Reader(abbreviation_bytes, reader.fixed(4)));
  reader.fixed(1);
  std::vector<Entry*> parents;
  while (reader.offset() < end) {
    const std::uint64_t offset = reader.offset();
    const std::uint64_t code = reader.leb128();
    if (code == 0) {
      parents.resize(parents.empty() ? 0 : parents.size() - 1);
      continue;
    }
    const Abbreviation& abbreviation = abbreviations[code];
    Entry& entry = entries[offset];
    entry.tag = abbreviation.tag;
    for (const auto& [name, form] : abbreviation.attributes) {
      set_attribute(entry, name, read_value(reader, form, unit));
    }
    if (!parents.empty()) {
      parents.back()->children.push_back(offset);
    }
    if (abbreviation.has_children) {
      parents.push_back(&entry);
    }
  }
}

}  // namespace

Entries read(const ptx::Module& module) {
  const std::string abbreviations = section_bytes(module, ".debug_abbrev");
  const std::string info = section_bytes(module, ".debug_info");
  Entries entries;
  for (Reader reader(info); reader.offset() < info.size();) {
    read_unit(reader, abbreviations, entries);
  }
  return entries;
}

}  // namespace hone::dwarf
