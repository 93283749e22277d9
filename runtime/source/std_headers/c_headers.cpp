#include "source/std_headers/catalogue.hpp"
#include "source/std_headers/embedded.hpp"
#include "source/std_headers/mentions.hpp"
#include "support/text.hpp"

namespace hone::standard {
namespace {

/// The word before the semicolon.
std::string_view declared_name(std::string_view line) {
  line = line.substr(0, line.find(';'));
  return line.substr(line.find_last_of(" :") + 1);
}

CHeader read_c_header(std::string_view names, bool is_implicit) {
  constexpr std::string_view define = "#define ";
  CHeader header{names, is_implicit};
  for (const std::string_view line : split(text_of(cat("c/", names_in(names).front())), '\n')) {
    if (line.starts_with(define)) {
      header.macros.push_back({first_word(line.substr(define.size())), line});
    } else if (line.starts_with("typedef ")) {
      header.types.push_back({declared_name(line), line});
    } else if (line.starts_with("using ")) {
      header.builtins.push_back({declared_name(line), line});
    }
  }
  return header;
}

}  // namespace

std::span<const CHeader> c_headers() {
  static const auto& headers =
      *new std::vector{// outlives exit
                       read_c_header("stdint.h cstdint inttypes.h cinttypes", false),
                       read_c_header("float.h cfloat", false),
                       read_c_header("limits.h climits", true),
                       read_c_header("math.h cmath", true),
                       read_c_header("stddef.h cstddef", true),
                       read_c_header("stdio.h cstdio", false),
                       read_c_header("stdlib.h cstdlib", true),
                       read_c_header("string.h cstring", true),
                       read_c_header("sys/types.h", true),
                       read_c_header("time.h ctime", true)};
  return headers;
}

}  // namespace hone::standard
