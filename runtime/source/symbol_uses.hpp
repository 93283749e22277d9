#pragma once

#include <map>
#include <set>
#include <string>

#include "model/source.hpp"

namespace hone {

/// What a source's text does with its variables, by their names without scopes.
struct SymbolUses {
  /// Each with the function of the CUDA runtime through which the host may write it.
  std::map<std::string, std::string> host_writes;
  std::map<std::string, std::string> host_reads;
  /// The machine code does not tell an initialiser of zeros from none.
  std::set<std::string> initialized;
  std::set<std::string> mentioned;
};

[[nodiscard]] SymbolUses find_symbol_uses(const Source& source);

}  // namespace hone
