#include "support/demangle.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace hone {

std::string source_name(std::string_view symbol) {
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

}  // namespace hone
