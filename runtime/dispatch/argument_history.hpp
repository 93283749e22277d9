#pragma once

#include <cstdint>
#include <vector>

#include "dispatch/plan.hpp"
#include "model/foldable.hpp"

namespace hone {

/// Which of a kernel's numbers keep changing from launch to launch, and so are not worth assuming.
class ArgumentHistory {
 public:
  /// Of the numbers that can be folded, and the grid.
  explicit ArgumentHistory(const Signature& signature);
  /// Of every word of parameters of these sizes, and the grid.
  explicit ArgumentHistory(const std::vector<std::uint64_t>& sizes);

  /// Whether one has changed for the first time. That may be to a value that stays, but a second
  /// change is a counter's. Without `counts`, the values are only noted.
  bool note(const Request& request, bool counts = true);
  /// The next change of each is a first one again.
  void forgive_single_changes();

  [[nodiscard]] std::vector<Word> changing() const;

 private:
  struct Seen {
    Fold last;  ///< has no size for the grid
    int changes = 0;
  };

  std::vector<Seen> seen_;
  bool has_any_ = false;
};

}  // namespace hone
