#include "standin/launch/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string_view>

#include "standin/api.hpp"
#include "standin/device.hpp"

namespace standin {
namespace {

constexpr CUresult invalid = CUDA_ERROR_INVALID_IMAGE;
constexpr unsigned entry_symbol = 0x10;

// The records of the .nv.info sections.
constexpr unsigned sized_record = 4;
constexpr unsigned info_max_threads = 0x05;
constexpr unsigned info_stack_bytes = 0x12;
constexpr unsigned info_parameter = 0x17;
constexpr unsigned info_registers = 0x2f;

template <class T>
T read(std::string_view bytes, std::size_t offset) {
  require(offset <= bytes.size() && sizeof(T) <= bytes.size() - offset, invalid);
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t count) {
  require(offset <= bytes.size() && count <= bytes.size() - offset, invalid);
  return bytes.substr(offset, count);
}

std::string_view string_at(std::string_view table, std::size_t offset) {
  require(offset < table.size(), invalid);
  return table.substr(offset, table.find('\0', offset) - offset);
}

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

struct Section {
  std::string_view name;
  std::string_view data;
  std::size_t bytes = 0;
};

struct Symbol {
  std::string_view name;
  Elf64_Sym entry;
};

struct Elf {
  Elf64_Ehdr header;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;

  /// An empty section where there is none of that name.
  [[nodiscard]] Section section(std::string_view name) const {
    const auto found = std::ranges::find(sections, name, &Section::name);
    return found != sections.end() ? *found : Section{};
  }
};

Elf read_elf(const char* image) {
  require(std::strncmp(image, ELFMAG, SELFMAG) == 0, invalid);
  Elf elf{.header = read<Elf64_Ehdr>({image, sizeof(Elf64_Ehdr)}, 0)};
  const Elf64_Ehdr& header = elf.header;
  require(header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine == EM_CUDA &&
              header.e_shentsize == sizeof(Elf64_Shdr) && header.e_shstrndx < header.e_shnum,
          invalid);
  // The driver is given no size. The section table comes after the sections.
  const std::string_view file(image, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
  const auto entry = [&](std::size_t i) {
    return read<Elf64_Shdr>(file, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  const auto data = [&](const Elf64_Shdr& section) {
    return section.sh_type == SHT_NOBITS ? "" : slice(file, section.sh_offset, section.sh_size);
  };
  const std::string_view names = data(entry(header.e_shstrndx));
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    elf.sections.push_back({string_at(names, entry(i).sh_name), data(entry(i)), entry(i).sh_size});
  }
  const std::string_view table = elf.section(".symtab").data;
  for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
    const auto symbol = read<Elf64_Sym>(table, offset);
    elf.symbols.push_back({string_at(elf.section(".strtab").data, symbol.st_name), symbol});
  }
  return elf;
}

/// Calls visit(attribute, payload) for each record that has a payload.
template <class Visit>
void each_record(std::string_view info, Visit visit) {
  for (std::size_t offset = 0; offset < info.size(); offset += 4) {
    if (read<std::uint8_t>(info, offset) == sized_record) {
      const auto bytes = read<std::uint16_t>(info, offset + 2);
      visit(read<std::uint8_t>(info, offset + 1), slice(info, offset + 4, bytes));
      offset += bytes;
    }
  }
}

void read_resources(const Elf& elf, std::size_t symbol_index, CubinKernel& kernel) {
  each_record(elf.section(".nv.info").data, [&](unsigned attribute, std::string_view payload) {
    if ((attribute == info_registers || attribute == info_stack_bytes) &&
        read<unsigned>(payload, 0) == symbol_index) {
      (attribute == info_registers ? kernel.registers : kernel.local_bytes) =
          read<unsigned>(payload, 4);
    }
  });
  const std::string_view own = elf.section(".nv.info." + kernel.symbol).data;
  each_record(own, [&](unsigned attribute, std::string_view payload) {
    if (attribute == info_max_threads) {
      kernel.max_threads =
          read<unsigned>(payload, 0) * read<unsigned>(payload, 4) * read<unsigned>(payload, 8);
    } else if (attribute == info_parameter) {
      const std::size_t ordinal = read<std::uint16_t>(payload, 4);
      kernel.parameter_bytes.resize(std::max(kernel.parameter_bytes.size(), ordinal + 1));
      kernel.parameter_bytes[ordinal] = read<unsigned>(payload, 8) >> 18U;
      kernel.parameter_offsets.resize(kernel.parameter_bytes.size());
      kernel.parameter_offsets[ordinal] = read<std::uint16_t>(payload, 6);
    }
  });
}

// Whether an FMUL, FADD or FFMA has .FTZ, in the 16-byte instructions of sm_70 and later.
bool has_flushing_arithmetic(std::string_view code) {
  for (std::size_t offset = 0; offset + 16 <= code.size(); offset += 16) {
    const unsigned opcode = read<std::uint16_t>(code, offset) & 0x1ffU;
    if ((opcode == 0x20 || opcode == 0x21 || opcode == 0x23) &&
        (read<std::uint8_t>(code, offset + 10) & 1U) != 0) {
      return true;
    }
  }
  return false;
}

void read_flags(const Elf& elf, std::size_t text_index, CubinKernel& kernel) {
  const std::string_view code = elf.sections[text_index].data;
  kernel.code = static_cast<unsigned>(std::hash<std::string_view>{}(code));
  // Precise float division and square root call helpers, such as
  // __cuda_sm3x_div_rn_ftz_f32_slowpath.
  std::string helpers;
  for (const Symbol& symbol : elf.symbols) {
    if (symbol.entry.st_shndx == text_index && has(symbol.name, "_f32_slowpath")) {
      helpers += symbol.name;
    }
  }
  kernel.precise_div = has(helpers, "_div_rn") || has(helpers, "_rcp_rn");
  kernel.precise_sqrt = has(helpers, "_sqrt_rn");
  // The helpers flush in places whatever the flag is, so their names decide.
  kernel.ftz = helpers.empty() ? has_flushing_arithmetic(code) : has(helpers, "_rn_ftz");
  kernel.has_lines = !elf.section(".debug_line").data.empty();

  constexpr std::string_view flag = "-maxrregcount ";
  const std::string tool_options(elf.section(".note.nv.tkinfo").data);
  if (const std::size_t at = tool_options.find(flag); at != std::string::npos) {
    kernel.register_cap = static_cast<unsigned>(std::stoul(tool_options.substr(at + flag.size())));
  }
}

CubinKernel read_kernel(const Elf& elf, std::size_t symbol_index, int architecture) {
  const Symbol& symbol = elf.symbols[symbol_index];
  CubinKernel kernel{.symbol = std::string(symbol.name)};
  read_resources(elf, symbol_index, kernel);
  read_flags(elf, symbol.entry.st_shndx, kernel);
  kernel.shared_bytes = static_cast<unsigned>(elf.section(".nv.shared." + kernel.symbol).bytes);
  // From sm_90 on, the section includes the system's own part.
  if (architecture >= 90 && kernel.shared_bytes >= reserved_shared_bytes) {
    kernel.shared_bytes -= reserved_shared_bytes;
  }
  return kernel;
}

CubinGlobal read_global(const Symbol& symbol, const Section& section) {
  const Elf64_Sym& entry = symbol.entry;
  return {std::string(symbol.name),
          section.data.empty() ? std::string(entry.st_size, '\0')
                               : std::string(slice(section.data, entry.st_value, entry.st_size))};
}

}  // namespace

Cubin read_cubin(const void* image) {
  const Elf elf = read_elf(static_cast<const char*>(image));
  const unsigned shift = elf.header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
  Cubin cubin{.architecture = static_cast<int>(elf.header.e_flags >> shift & 0xffU)};
  for (std::size_t i = 0; i < elf.symbols.size(); ++i) {
    const Elf64_Sym& entry = elf.symbols[i].entry;
    if (entry.st_shndx >= elf.sections.size() || entry.st_size == 0) {
      continue;
    }
    const Section& section = elf.sections[entry.st_shndx];
    if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && (entry.st_other & entry_symbol) != 0) {
      cubin.kernels.push_back(read_kernel(elf, i, cubin.architecture));
    } else if (section.name.starts_with(".nv.global") || section.name == ".nv.constant3") {
      cubin.globals.push_back(read_global(elf.symbols[i], section));
    }
  }
  return cubin;
}

}  // namespace standin
