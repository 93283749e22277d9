#include "source/host_code/host_macros.hpp"

#include <endian.h>

#include <algorithm>
#include <map>

#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Macros = std::map<std::string_view, std::string_view>;

/// The toolkit's headers would take NVRTC for another compiler if they saw these macros. So the
/// user's files get them under other names.
constexpr std::string_view hidden_prefix = "__hone";

// The compiler that builds hone stands for nvcc's host compiler.
#define HONE_TEXT(...) #__VA_ARGS__
#define HONE_MACRO(name) \
  { #name, HONE_TEXT(name) }

Macros host_macros() {
  // clang-format off
  Macros macros{
      {"__NVCC__", "1"}, {"__CUDA_API_VER_MAJOR__", "__CUDACC_VER_MAJOR__"},
      {"__CUDA_API_VER_MINOR__", "__CUDACC_VER_MINOR__"},
      HONE_MACRO(__GNUC__), HONE_MACRO(__GNUG__), HONE_MACRO(__GNUC_MINOR__),
      HONE_MACRO(__GNUC_PATCHLEVEL__), HONE_MACRO(__GLIBC__), HONE_MACRO(__GLIBC_MINOR__),
      HONE_MACRO(__linux__), HONE_MACRO(__linux), HONE_MACRO(__gnu_linux__), HONE_MACRO(__unix__),
      HONE_MACRO(__unix), HONE_MACRO(__ELF__), HONE_MACRO(__x86_64__), HONE_MACRO(__x86_64),
      HONE_MACRO(__amd64__), HONE_MACRO(__amd64), HONE_MACRO(__aarch64__), HONE_MACRO(__SSE__),
      HONE_MACRO(__SSE2__), HONE_MACRO(_LP64), HONE_MACRO(__WORDSIZE), HONE_MACRO(__CHAR_BIT__),
      HONE_MACRO(__BYTE_ORDER__), HONE_MACRO(__ORDER_LITTLE_ENDIAN__),
      HONE_MACRO(__ORDER_BIG_ENDIAN__), HONE_MACRO(__BYTE_ORDER), HONE_MACRO(__LITTLE_ENDIAN),
      HONE_MACRO(__BIG_ENDIAN), HONE_MACRO(BYTE_ORDER), HONE_MACRO(LITTLE_ENDIAN),
      HONE_MACRO(BIG_ENDIAN), HONE_MACRO(__SIZEOF_POINTER__), HONE_MACRO(__SIZEOF_SIZE_T__),
      HONE_MACRO(__SIZEOF_INT__), HONE_MACRO(__SIZEOF_LONG__), HONE_MACRO(__SIZEOF_LONG_LONG__),
      HONE_MACRO(__SIZEOF_INT128__), HONE_MACRO(__SIZE_TYPE__), HONE_MACRO(__PTRDIFF_TYPE__),
      HONE_MACRO(__INT_MAX__), HONE_MACRO(__LONG_MAX__), HONE_MACRO(__LONG_LONG_MAX__),
      HONE_MACRO(__FLT_MAX__), HONE_MACRO(__FLT_MIN__), HONE_MACRO(__FLT_EPSILON__),
      HONE_MACRO(__DBL_MAX__), HONE_MACRO(__DBL_MIN__), HONE_MACRO(__DBL_EPSILON__)};
  // clang-format on
  std::erase_if(macros, [](const auto& macro) { return macro.first == macro.second; });
  return macros;
}

std::string rename(std::string_view text, const Macros& macros, Macros& used) {
  const std::string clean = blank_comments(text);
  std::string renamed;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < clean.size();) {
    const std::size_t end = end_of_token(clean, at);
    if (const auto macro = macros.find(std::string_view(clean).substr(at, end - at));
        macro != macros.end()) {
      used.insert(*macro);
      renamed += cat(text.substr(copied, at - copied), hidden_prefix);
      copied = at;
    }
    at = end;
  }
  return cat(renamed, text.substr(copied));
}

}  // namespace

bool is_nvcc_switch(std::string_view option) {
  return std::ranges::count(nvcc_switches, option, &NvccSwitch::option) != 0;
}

bool is_host_macro(std::string_view name) {
  static const Macros& macros = *new Macros(host_macros());
  return macros.contains(name);
}

std::optional<Source> with_host_macros(const Source& source,
                                       const std::vector<std::string>& options) {
  Macros macros = host_macros();
  for (const auto& [option, macro] : nvcc_switches) {
    if (std::ranges::count(options, option) != 0) {
      macros.emplace(macro, "1");
    }
  }
  for (const std::string_view option : options) {
    if (option.starts_with("-D") || option.starts_with("-U")) {
      macros.erase(option.substr(2, option.find('=') - 2));
    }
  }
  Source changed = source;
  Macros used;
  for (SourceFile& file : changed.files) {
    file.text = rename(file.text, macros, used);
  }
  if (used.empty()) {
    return std::nullopt;
  }
  std::string definitions;
  for (const auto& [name, value] : used) {
    definitions += cat("#define ", hidden_prefix, name, ' ', value, '\n');
  }
  changed.files.front().text.insert(0, definitions + "#line 1\n");
  return changed;
}

}  // namespace hone
