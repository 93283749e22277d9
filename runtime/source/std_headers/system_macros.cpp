#include "source/std_headers/system_macros.hpp"

#include <algorithm>

#include "source/host_code/host_macros.hpp"
#include "source/lexing.hpp"
#include "source/std_headers/catalogue.hpp"
#include "source/std_headers/embedded.hpp"
#include "source/tokens.hpp"
#include "support/text.hpp"

namespace hone::standard {
namespace {

std::map<std::string_view, SystemMacro, std::less<>> read_system_macros() {
  std::map<std::string_view, SystemMacro, std::less<>> macros;
  std::string_view header;
  for (const std::string_view line : split(text_of("system-macros"), '\n')) {
    const std::size_t open = line.find('"') + 1;
    const std::size_t close = line.find('"', open);
    if (line.starts_with('"')) {
      header = line.substr(open, close - open);
    } else if (line.starts_with('@')) {
      SystemMacro& macro = macros[line.substr(open, close - open)];
      macro.expansion = trim(line.substr(close + 1));
      macro.headers.push_back(header);
    }
  }
  for (const CHeader& own : c_headers()) {
    for (const Declaration& macro : own.macros) {
      macros.erase(macro.name);
    }
  }
  std::erase_if(macros, [](const auto& entry) { return is_host_macro(entry.first); });
  return macros;
}

}  // namespace

bool SystemMacro::is_implicit() const {
  constexpr std::array<std::string_view, 11> implicit{
      "predefined", "ctype.h",  "endian.h", "limits.h",    "math.h", "stddef.h",
      "stdio.h",    "stdlib.h", "string.h", "sys/types.h", "time.h"};
  return std::ranges::find_first_of(headers, implicit) != headers.end();
}

const std::map<std::string_view, SystemMacro, std::less<>>& system_macros() {
  static const auto& macros = *new auto(read_system_macros());  // outlives exit
  return macros;
}

void hash_system_facts(const Source& source, Hasher& hasher) {
  for (const SourceFile& file : source.files) {
    const std::string clean = blank_comments(file.text);
    if (std::ranges::any_of(underlying_type_names,
                            [&](auto name) { return contains(clean, name); })) {
      hasher.add(text_of("prologue/underlying_type.h"));
    }
    for (const std::string_view line : split(clean, '\n')) {
      if (!trim(line).starts_with('#') || directive(line, "include")) {
        continue;
      }
      for (const std::string_view word : words_of(line)) {
        if (const auto found = system_macros().find(word); found != system_macros().end()) {
          hasher.add(found->second.expansion);
        }
      }
    }
  }
}

}  // namespace hone::standard
