#include "tools/launcher/object_file.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>

#include "support/text.hpp"

namespace hone::launcher {
namespace {

template <class Entry>
std::optional<Entry> entry_at(std::string_view bytes, std::uint64_t start, std::uint64_t index) {
  if (start > bytes.size() || index >= (bytes.size() - start) / sizeof(Entry)) {
    return std::nullopt;
  }
  Entry entry;
  std::memcpy(&entry, bytes.data() + start + index * sizeof(Entry), sizeof(Entry));
  return entry;
}

std::string_view contents(std::string_view object, const Elf64_Shdr& section) {
  return section.sh_offset <= object.size() ? object.substr(section.sh_offset, section.sh_size)
                                            : std::string_view();
}

void add_symbols(std::string_view table, std::string_view names, std::string_view part,
                 ObjectSymbols& to) {
  for (std::uint64_t i = 1; const auto symbol = entry_at<Elf64_Sym>(table, 0, i); ++i) {
    std::string_view name = names.substr(std::min<std::size_t>(symbol->st_name, names.size()));
    name = name.substr(0, name.find('\0'));
    if (contains(name, part)) {
      (symbol->st_shndx == SHN_UNDEF ? to.undefined : to.defined).emplace(name);
    }
  }
}

}  // namespace

std::optional<ObjectSymbols> read_symbols(std::string_view object, std::string_view part) {
  const auto header = entry_at<Elf64_Ehdr>(object, 0, 0);
  if (!header || !object.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
      header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_type != ET_REL) {
    return std::nullopt;
  }
  const auto section_at = [&](std::uint64_t index) {
    return entry_at<Elf64_Shdr>(object, header->e_shoff, index);
  };
  // A count that is too large for the header is in the first section.
  const std::uint64_t count =
      header->e_shnum != 0 ? header->e_shnum : section_at(0).value_or(Elf64_Shdr{}).sh_size;
  ObjectSymbols symbols{.machine = header->e_machine};
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto section = section_at(i);
    if (!section) {
      return std::nullopt;
    }
    if (const auto names = section_at(section->sh_link); names && section->sh_type == SHT_SYMTAB) {
      add_symbols(contents(object, *section), contents(object, *names), part, symbols);
    }
  }
  return symbols;
}

}  // namespace hone::launcher
