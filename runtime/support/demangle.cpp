#include "support/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <optional>

#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::string_view linked_prefix = "hone_linked_";

/// The number between `prefix` and the next underscore, and what follows that.
std::pair<std::optional<std::size_t>, std::string_view> split_number(std::string_view symbol,
                                                                     std::string_view prefix) {
  const std::size_t end = symbol.find('_', prefix.size());
  if (!symbol.starts_with(prefix) || end == std::string_view::npos) {
    return {};
  }
  return {parse_integer(symbol.substr(prefix.size(), end - prefix.size())), symbol.substr(end + 1)};
}

/// The name, and the parameters with their brackets. An extern "C" symbol has none.
std::pair<std::string, std::string> split_declaration(std::string_view symbol) {
  std::string name = source_name(symbol);
  name.erase(0, name.starts_with("void ") ? 5 : 0);
  int depth = 0;
  for (std::size_t at = name.ends_with(')') ? name.size() : 0; at-- != 0;) {
    depth += name[at] == ')' ? 1 : name[at] == '(' ? -1 : 0;
    if (depth == 0) {
      return {name.substr(0, at), name.substr(at)};
    }
  }
  return {name, ""};
}

}  // namespace

std::string linked_symbol(std::size_t file, std::string_view symbol) {
  return cat(linked_prefix, file, '_', symbol);
}

std::string source_name(std::string_view symbol) {
  if (const auto [file, own] = split_number(symbol, linked_prefix); file) {
    return cat("link_files[", *file, "]::", source_name(own));
  }
  // In relocatable code nvcc puts the file's name, after its length, before what is static.
  if (const auto [length, rest] = split_number(symbol, "__nv_static_");
      length && *length < rest.size()) {
    symbol = rest.substr(*length + 1);
  }
  std::string name(symbol);
  if (symbol.starts_with("_Z")) {
    const std::unique_ptr<char, void (*)(void*)> demangled(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    name = demangled ? demangled.get() : name;
  }
  for (const std::string_view scope : {"_INTERNAL_", "_GLOBAL__N_", "(anonymous namespace)"}) {
    for (std::size_t at = name.find(scope); at != std::string::npos; at = name.find(scope, at)) {
      const std::size_t end = name.find("::", at);
      if (end == std::string::npos) {
        break;
      }
      name.erase(at, end + 2 - at);
    }
  }
  return name;
}

std::string kernel_name(std::string_view symbol) { return split_declaration(symbol).first; }

std::string overload_name(std::string_view symbol) {
  return cast_to_kernel(symbol) + kernel_name(symbol);
}

std::string cast_to_kernel(std::string_view symbol) {
  const std::string parameters = split_declaration(symbol).second;
  return parameters.empty() ? "" : cat("(void(*)", parameters, ')');
}

}  // namespace hone
