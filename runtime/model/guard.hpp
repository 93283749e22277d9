#pragma once

#include <optional>
#include <vector>

#include "model/geometry.hpp"
#include "model/source.hpp"

namespace hone {

/// Two pointers whose memory must not overlap.
struct NoAlias {
  Position first = 0;
  Position second = 0;

  friend bool operator==(const NoAlias&, const NoAlias&) = default;
};

/// Of pointers that may lie in struct arguments.
struct PointerGuard {
  std::vector<PointerPlace> aligned;
  /// None of the first may point into an allocation that one of the second does.
  std::vector<PointerPlace> read;
  std::vector<PointerPlace> written;
  /// Those that the kernel may count down from. None may be at the end of an allocation that it
  /// must stay out of, where it would be taken for the start of the next one.
  std::vector<PointerPlace> backward;
  /// While one of these bytes has its sign set, that holds for every pointer.
  std::vector<PointerPlace> signs;

  friend bool operator==(const PointerGuard&, const PointerGuard&) = default;
};

/// What a specialised variant assumes of a call. Each launch checks it: its shape with
/// holds_for_shape(), and its arguments with an ArgumentGuard.
struct Guard {
  std::vector<Fold> values;
  std::vector<NoAlias> no_alias;
  std::vector<Position> aligned;
  /// As the kernel's source sees them, whatever a Tiling makes of them.
  std::optional<Dim> block;
  std::optional<Dim> grid;
  std::vector<Fold> members;  ///< of struct arguments
  PointerGuard pointers;
  /// As the host has last set them. The code checks them too, and is right for any value.
  std::vector<Constant> constants;

  [[nodiscard]] bool empty() const { return *this == Guard(); }
  friend bool operator==(const Guard&, const Guard&) = default;
};

/// All that holds_for_shape() asks of a shape that has no hints, given a guard's block and grid.
[[nodiscard]] inline bool holds_for_sizes(const std::optional<Dim>& block,
                                          const std::optional<Dim>& grid, const LaunchRule& rule,
                                          const ShapeData& shape) {
  if (!block && !grid && !rule.tiling) {
    return true;
  }
  const Geometry seen = geometry_of({.block = rule.block, .max_blocks = rule.max_blocks}, shape);
  return is_block(seen.block) && (!block || seen.block == *block) &&
         (!grid || seen.grid == *grid) &&
         (!rule.tiling || seen.grid.x <= Tiling::max_threads_across / seen.block.x);
}

[[nodiscard]] inline bool holds_for_shape(const Guard& guard, const LaunchRule& rule,
                                          const ShapeData& shape) {
  // This stops compiling when a guard has a new field.
  const auto& [values, no_alias, aligned, block, grid, members, pointers, constants] = guard;
  return holds_for_sizes(block, grid, rule, shape) &&
         ((no_alias.empty() && pointers.read.empty()) || !reaches_indirectly(shape));
}

}  // namespace hone
