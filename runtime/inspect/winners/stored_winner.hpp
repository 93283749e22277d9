#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cache/cache.hpp"
#include "cache/origin.hpp"

namespace hone {

/// One winner of a choice, with all that the cache knows of it.
struct StoredWinner {
  std::string id;    ///< the choice's
  std::string stem;  ///< of its files. Another code, guard or launch has another.
  Report report;     ///< with it as the winner, and with no guard if it is the general one
  CompiledVariant variant;
  Origin origin;  ///< an older record may leave the signature empty
  std::string target;
  std::string source_hash;    ///< of the gathered files; empty if it is not known
  bool knows_options = true;  ///< or else its recipe may lack some that the program gave

  /// Such as "argument 3 (n)".
  [[nodiscard]] std::string argument(Position position) const;
};

/// The specialisations in the order in which a launch tries them, and then the general winner.
/// Throws Error if the cache has no such choice, or cannot say how to launch one of them.
[[nodiscard]] std::vector<StoredWinner> stored_winners(const Cache& cache, const std::string& id);

}  // namespace hone
