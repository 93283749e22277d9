#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

#include "hone/shape.hpp"

namespace hone {

using detail::LaunchAttributes;
using detail::ShapeData;

inline constexpr Dim max_grid{2147483647, 65535, 65535};
inline constexpr Dim max_block{1024, 1024, 64};
inline constexpr std::int64_t max_block_threads = 1024;
inline constexpr std::int64_t max_cluster_blocks = 16;
inline constexpr std::int64_t warp_size = 32;

/// An argument that hone adds to the caller's.
struct Extra {
  std::uint32_t position = 0;
  Dim threads;

  /// It is passed as three 32-bit numbers.
  static constexpr std::uint64_t bytes = 12;
  /// A launch lists the arguments on the stack.
  static constexpr std::uint32_t last_position = 128;
};

/// The numbers of one cuLaunchKernel.
struct Geometry {
  Dim grid;
  Dim block;
  std::uint64_t shared_bytes = 0;
  int carveout = -1;  ///< percent of L1 to set aside as shared memory; -1 leaves it to the driver
  /// It may begin while the kernel before it ends, for which its code waits.
  bool overlaps = false;
  /// Under a Tiling, a parameter that follows the kernel's own gets the call's threads in x, y and
  /// z.
  std::optional<Extra> extra;
  LaunchAttributes attributes;
  std::optional<std::uint32_t> direction{};  ///< as in LaunchRule

  [[nodiscard]] bool adds_arguments() const { return extra || direction; }
};

/// Runs a call's threads in other blocks than its own. Where the tiles do not divide the call, the
/// last blocks reach beyond it, and the variant's code must leave those threads out.
struct Tiling {
  Dim block;                     ///< as launched
  Dim tile;                      ///< how many of the call's threads one such block does the work of
  std::uint32_t parameters = 0;  ///< how many the kernel has of its own

  /// So that no place in a tile overflows 32 bits.
  static constexpr std::int64_t max_threads_across = std::int64_t{1} << 31;
};

/// How a variant is launched, for any shape of its size class.
struct LaunchRule {
  Dim block;                             ///< as the kernel's source sees it
  std::int64_t max_blocks = max_grid.x;  ///< bounds the grid of a kernel that strides
  int carveout = -1;
  std::optional<Tiling> tiling;
  bool overlaps = false;
  /// The position of a last parameter of 32 bits, which is 1 where the blocks are to run backwards.
  std::optional<std::uint32_t> direction{};
};

[[nodiscard]] inline bool fits_within(const Dim& sizes, const Dim& limit) {
  return sizes.x <= limit.x && sizes.y <= limit.y && sizes.z <= limit.z;
}

/// Whether each size is from 1 to the limit's.
[[nodiscard]] inline bool lies_in(const Dim& sizes, const Dim& limit) {
  return fits_within({1, 1, 1}, sizes) && fits_within(sizes, limit);
}

[[nodiscard]] inline bool is_block(const Dim& sizes) {
  return lies_in(sizes, max_block) && sizes.count() <= max_block_threads;
}

/// Trials and launches alike get their geometry from this. Each number is stored by itself, since a
/// launch would stall on copying a struct that it has only just written.
inline void set_geometry(Geometry& geometry, const LaunchRule& rule, const ShapeData& shape) {
  const auto& [chosen_block, max_blocks, carveout, tiling, overlaps, direction] = rule;
  const auto covering = [](std::int64_t extent, std::int64_t size) {
    const auto bits = static_cast<std::uint64_t>(size);
    return ((bits & (bits - 1)) == 0 ? (extent - 1) >> std::countr_zero(bits)
                                     : (extent - 1) / size) +
           1;
  };
  const auto blocks = [&](std::int64_t extent, std::int64_t size) {
    return shape.block_is_fixed ? extent : covering(extent, size);
  };
  const auto pick = [&](std::int64_t fixed, std::int64_t chosen) {
    return shape.block_is_fixed ? fixed : chosen;
  };
  const Dim block(pick(shape.block.x, chosen_block.x), pick(shape.block.y, chosen_block.y),
                  pick(shape.block.z, chosen_block.z));
  const std::int64_t across = blocks(shape.extent.x, block.x);
  Dim& grid = geometry.grid;
  grid.x = shape.has_grid_stride && across > max_blocks ? max_blocks : across;
  grid.y = blocks(shape.extent.y, block.y);
  grid.z = blocks(shape.extent.z, block.z);
  geometry.block = block;
  geometry.shared_bytes = shape.shared_bytes + shape.shared_bytes_per_thread * block.count();
  geometry.carveout = carveout;
  geometry.overlaps = overlaps;
  geometry.direction = direction;
  geometry.extra.reset();
  geometry.attributes = shape.attributes;
  // A grid that CUDA would refuse stays as it is, so that every variant refuses it.
  if (tiling && fits_within(grid, max_grid)) {
    const Dim threads{grid.x * block.x, grid.y * block.y, grid.z * block.z};
    grid.x = covering(threads.x, tiling->tile.x);
    grid.y = covering(threads.y, tiling->tile.y);
    grid.z = covering(threads.z, tiling->tile.z);
    geometry.extra = {tiling->parameters, threads};
    geometry.block = tiling->block;
  }
}

[[nodiscard]] inline Geometry geometry_of(const LaunchRule& rule, const ShapeData& shape) {
  Geometry geometry;
  set_geometry(geometry, rule, shape);
  return geometry;
}

/// The whole grid, in that block unless the shape fixes another.
[[nodiscard]] inline Geometry geometry_for(const ShapeData& shape, const Dim& chosen_block) {
  return geometry_of({.block = chosen_block}, shape);
}

/// Whether a block that was chosen for another shape may be used for this one.
[[nodiscard]] inline bool takes_block(const ShapeData& shape, const Dim& block) {
  return shape.block_is_fixed || shape.max_block == 0 ||
         (block.count() >= shape.min_block && block.count() <= shape.max_block);
}

/// Whether a rule that was made for one answer of a shape function may be used for another.
[[nodiscard]] inline bool takes_rule(const ShapeData& shape, const LaunchRule& rule) {
  return fits_within({1, 1, 1}, shape.extent) && takes_block(shape, rule.block) &&
         (!shape.block_is_fixed || shape.block == rule.block);
}

/// Launches of one class share a choice. Sizes are kept as the next power of two's exponent.
struct SizeClass {
  std::array<std::uint8_t, 3> extent{};
  std::uint8_t shared_bytes = 0;
  std::array<std::uint8_t, detail::max_keys> keys{};
  std::array<std::uint16_t, 3> fixed_block{};  ///< zeros under threads()
  std::array<std::uint16_t, 2> block_limits{};
  std::uint16_t shared_bytes_per_thread = 0;
  bool has_grid_stride = false;
  /// A variant that was tuned under a function may be wrong under the baseline's fixed shape.
  bool follows_parameters = false;
  LaunchAttributes attributes;

  friend bool operator==(const SizeClass& a, const SizeClass& b) {
    return std::memcmp(&a, &b, sizeof a) == 0;
  }
};
static_assert(std::has_unique_object_representations_v<SizeClass>);

/// The shape must have passed check_shape().
[[nodiscard]] inline SizeClass size_class(const ShapeData& shape, bool follows_parameters = false) {
  // One more than the exponent, which leaves 0 for a size of zero.
  const auto rank = [](std::uint64_t size) {
    return static_cast<std::uint8_t>(size == 0 ? 0 : 65 - std::countl_zero(size - 1));
  };
  const auto narrow = [](auto size) { return static_cast<std::uint16_t>(size); };
  const Dim block = shape.block_is_fixed ? shape.block : Dim(0, 0, 0);
  return {{rank(shape.extent.x), rank(shape.extent.y), rank(shape.extent.z)},
          rank(shape.shared_bytes),
          {rank(shape.keys[0]), rank(shape.keys[1]), rank(shape.keys[2]), rank(shape.keys[3])},
          {narrow(block.x), narrow(block.y), narrow(block.z)},
          {narrow(shape.min_block), narrow(shape.max_block)},
          narrow(shape.shared_bytes_per_thread),
          shape.has_grid_stride,
          follows_parameters,
          shape.attributes};
}

/// Throws ArgumentError for a shape that no GPU could launch.
void check_shape(const ShapeData& shape, const std::string& kernel);

/// The reason to refuse a cooperative launch of more blocks than the GPU holds.
[[nodiscard]] std::string too_many_to_cooperate(const Geometry& geometry, std::int64_t resident);

[[nodiscard]] inline bool is_empty(const ShapeData& shape) {
  return shape.extent.x == 0 || shape.extent.y == 0 || shape.extent.z == 0;
}

/// Whether the caller has named memory in uses().
[[nodiscard]] inline bool reaches_indirectly(const ShapeData& shape) {
  return !std::ranges::all_of(shape.hints, &detail::MemoryHint::ignored);
}

/// Such as "256" or "32x8".
[[nodiscard]] std::string to_string(const Dim& sizes);
/// Of that text, or with commas between the sizes. Nothing unless it is a block that CUDA takes.
[[nodiscard]] std::optional<Dim> parse_block_sizes(std::string_view text);
/// Such as "2^25 threads"; different classes have different texts.
[[nodiscard]] std::string to_string(const SizeClass& sizes);

}  // namespace hone
