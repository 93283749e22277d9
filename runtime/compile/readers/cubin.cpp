#include "compile/readers/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <vector>

#include "hone/error.hpp"
#include "support/demangle.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr unsigned char kernel_entry = 0x10;  // STO_CUDA_ENTRY

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("the cubin is malformed");
  }
  return bytes.substr(offset, size);
}

template <class Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record{};
  const std::string_view source = slice(bytes, offset, sizeof record);
  std::memcpy(&record, source.data(), source.size());
  return record;
}

class Elf {
 public:
  explicit Elf(std::string_view bytes) : bytes_(bytes), header_(record_at<Elf64_Ehdr>(bytes, 0)) {
    if (!bytes.starts_with(ELFMAG)) {
      throw Error("the cubin is malformed");
    }
  }

  [[nodiscard]] std::size_t section_count() const { return header_.e_shnum; }

  [[nodiscard]] Elf64_Shdr section(std::size_t index) const {
    return record_at<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  /// Found by its type, since NVRTC 12.1 links other sections to the wrong index.
  [[nodiscard]] Elf64_Shdr symbol_table() const {
    for (std::size_t index = 0; index < section_count(); ++index) {
      if (section(index).sh_type == SHT_SYMTAB) {
        return section(index);
      }
    }
    throw Error("the cubin has no symbols");
  }

  [[nodiscard]] std::string_view data(const Elf64_Shdr& of) const {
    return of.sh_type == SHT_NOBITS ? "" : slice(bytes_, of.sh_offset, of.sh_size);
  }

  [[nodiscard]] std::string_view name(const Elf64_Shdr& of) const {
    return string(header_.e_shstrndx, of.sh_name);
  }

  [[nodiscard]] std::string_view string(std::size_t table, std::uint64_t offset) const {
    const std::string_view strings = data(section(table));
    return slice(strings, offset, strings.find('\0', offset) - offset);
  }

 private:
  std::string_view bytes_;
  Elf64_Ehdr header_;
};

std::set<std::string_view> other_kernels(const Elf& elf, std::string_view symbol) {
  std::set<std::string_view> names;
  const Elf64_Shdr table = elf.symbol_table();
  for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
    const auto entry = record_at<Elf64_Sym>(elf.data(table), at);
    if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && (entry.st_other & kernel_entry) != 0) {
      names.insert(elf.string(table.sh_link, entry.st_name));
    }
  }
  names.erase(symbol);
  return names;
}

/// Symbols go by name, since their numbers change with the other kernels of the file.
void add_relocations(const Elf& elf, const Elf64_Shdr& relocations, Hasher& hasher) {
  const bool has_addend = relocations.sh_type == SHT_RELA;
  const std::size_t step = has_addend ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
  const Elf64_Shdr symbols = elf.symbol_table();
  const std::string_view data = elf.data(relocations);
  for (std::size_t at = 0; at < data.size(); at += step) {
    const auto entry = record_at<Elf64_Rel>(data, at);
    const auto target =
        record_at<Elf64_Sym>(elf.data(symbols), ELF64_R_SYM(entry.r_info) * sizeof(Elf64_Sym));
    hasher.add(entry.r_offset).add(ELF64_R_TYPE(entry.r_info));
    hasher.add(source_name(elf.string(symbols.sh_link, target.st_name)));
    hasher.add(has_addend ? record_at<Elf64_Rela>(data, at).r_addend : 0);
  }
}

/// The number that stands before `label`, or 0.
int number_before(std::string_view text, std::string_view label) {
  const std::size_t end = text.find(label);
  if (end == std::string_view::npos) {
    return 0;
  }
  const std::size_t start = text.substr(0, end).find_last_not_of("0123456789") + 1;
  const std::int64_t number = parse_integer(text.substr(start, end - start)).value_or(0);
  return static_cast<int>(std::min<std::int64_t>(number, INT32_MAX));
}

}  // namespace

std::string hash_machine_code(std::string_view cubin, std::string_view symbol,
                              const Resources& resources) {
  const Elf elf(cubin);
  const auto others = other_kernels(elf, symbol);
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < elf.section_count(); ++index) {
    const Elf64_Shdr section = elf.section(index);
    const bool relocates = section.sh_type == SHT_REL || section.sh_type == SHT_RELA;
    const std::string_view name = elf.name(relocates ? elf.section(section.sh_info) : section);
    if ((!name.starts_with(".text.") && !name.starts_with(".nv.constant") &&
         name != ".nv.global.init") ||
        section.sh_size == 0 || others.contains(name.substr(name.rfind('.') + 1))) {
      continue;
    }
    Hasher hasher;
    if (relocates) {
      add_relocations(elf, section, hasher);
    } else {
      hasher.add(elf.data(section));
    }
    parts.push_back(hasher.digest());
  }
  std::ranges::sort(parts);
  Hasher whole;
  whole.add(parts).add(resources.registers).add(resources.stack_bytes).add(resources.shared_bytes);
  return whole.digest().substr(0, 16);
}

Resources parse_resources(std::string_view log, std::string_view symbol) {
  const std::size_t start = log.find(cat("Compiling entry function '", symbol, "'"));
  if (start == std::string_view::npos) {
    return {};
  }
  log.remove_prefix(start);
  const std::string_view report = log.substr(0, log.find('\n', log.find(" registers")));
  return {.registers = number_before(report, " registers"),
          .spill_bytes = number_before(report, " bytes spill stores"),
          .stack_bytes = number_before(report, " bytes stack frame"),
          .shared_bytes = number_before(report, " bytes smem")};
}

Resources with_callees(Resources own, std::string_view log, std::string_view symbol,
                       int reserved_shared_bytes) {
  const std::size_t start = log.find(cat("Function properties for '", symbol, "'"));
  if (start != std::string_view::npos) {
    log.remove_prefix(start);
    own.registers = std::max(own.registers, number_before(log, " registers"));
    own.stack_bytes = std::max(own.stack_bytes, number_before(log, " stack"));
    own.shared_bytes =
        std::max(own.shared_bytes, number_before(log, " bytes smem") - reserved_shared_bytes);
  }
  return own;
}

int parse_stack_frame(std::string_view log, std::string_view kernel, std::string_view function) {
  // A function is assembled anew for each kernel that calls it, unless all share one copy.
  const std::string heading = cat("Function properties for ", function, "\n");
  std::size_t start = log.find(heading, log.find(cat("Compiling entry function '", kernel, "'")));
  start = start == std::string_view::npos ? log.find(heading) : start;
  return start == std::string_view::npos ? 0
                                         : number_before(log.substr(start), " bytes stack frame");
}

}  // namespace hone
