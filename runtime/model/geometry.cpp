#include "model/geometry.hpp"

#include <algorithm>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::size_t max_shared_bytes = std::size_t{1} << 30;

bool at_least(const Dim& sizes, std::int64_t least) {
  return std::min({sizes.x, sizes.y, sizes.z}) >= least;
}

std::string power(std::uint8_t rank) { return rank <= 1 ? cat(rank) : cat("2^", rank - 1); }

/// Leaves out the trailing ranks that are `plain`, but never the first.
template <std::size_t Count>
std::string powers(const std::array<std::uint8_t, Count>& ranks, std::uint8_t plain,
                   std::string_view separator) {
  std::vector<std::string> texts(Count);
  std::ranges::transform(ranks, texts.begin(), power);
  while (texts.size() > 1 && texts.back() == power(plain)) {
    texts.pop_back();
  }
  return join(texts, separator);
}

}  // namespace

void check_shape(const ShapeData& shape, const std::string& kernel) {
  const auto refuse = [&](const auto&... why) { throw ArgumentError(cat(kernel, ": ", why...)); };
  if (!at_least(shape.extent, 0)) {
    refuse("the launch has a negative size, ", to_string(shape.extent));
  }
  if (shape.block_is_fixed && !is_block(shape.block)) {
    refuse("the block is ", to_string(shape.block),
           ", but a block has 1 to 1024 threads, and at most 64 in z");
  }
  if (shape.min_block != 0 || shape.max_block != 0) {
    if (shape.block_is_fixed) {
      refuse("block_limits() goes with threads(); grid() fixes the block");
    }
    if (shape.min_block < 1 || shape.max_block < warp_size || shape.max_block > max_block_threads ||
        static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(shape.max_block)) <
            shape.min_block) {
      refuse("block_limits(", shape.min_block, ", ", shape.max_block,
             ") must lie within 1 to 1024, and take in a power of two of 32 or more");
    }
  }
  if (shape.has_grid_stride && (shape.block_is_fixed || shape.extent.y > 1 || shape.extent.z > 1)) {
    refuse("grid_stride() goes with threads(n) in one dimension");
  }
  if (!shape.attributes.empty() && !shape.block_is_fixed) {
    refuse("cooperative() and cluster() go with grid(), since they need the number of blocks");
  }
  if (const Dim cluster = shape.attributes.cluster(); shape.attributes.has_cluster()) {
    if (cluster.count() > max_cluster_blocks) {
      refuse("a cluster has 1 to ", max_cluster_blocks, " blocks");
    }
    if (const Dim& grid = shape.extent;
        grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0) {
      refuse("the grid of ", to_string(grid), " blocks does not divide into clusters of ",
             to_string(cluster));
    }
  }
  if (shape.shared_bytes > max_shared_bytes || shape.shared_bytes_per_thread > UINT16_MAX) {
    refuse("the launch asks for more shared memory than any GPU has");
  }
}

std::string too_many_to_cooperate(const Geometry& geometry, std::int64_t resident) {
  return cat("a cooperative launch runs all its ", to_string(geometry.grid),
             " blocks at once, but the GPU holds only ", resident, " of them");
}

std::string to_string(const Dim& sizes) {
  if (sizes.z != 1) {
    return cat(sizes.x, 'x', sizes.y, 'x', sizes.z);
  }
  return sizes.y != 1 ? cat(sizes.x, 'x', sizes.y) : cat(sizes.x);
}

std::optional<Dim> parse_block_sizes(std::string_view text) {
  const std::string lower = lowercase(text);
  const auto pieces = split(lower, contains(lower, ",") ? ',' : 'x');
  const auto size = [&](std::size_t i) {
    return i < pieces.size() ? parse_integer(pieces[i]).value_or(0) : 1;
  };
  const Dim block(size(0), size(1), size(2));
  return !pieces.empty() && pieces.size() <= 3 && is_block(block) ? std::optional(block)
                                                                  : std::nullopt;
}

std::string to_string(const SizeClass& sizes) {
  std::string text = powers(sizes.extent, 1, " x ");
  const auto [x, y, z] = sizes.fixed_block;
  text += x != 0 ? " blocks of " + to_string(Dim(x, y, z)) : " threads";
  text += sizes.has_grid_stride ? " that stride" : "";
  text += sizes.follows_parameters ? " at the baseline's parameters" : "";
  if (sizes.attributes.has_cluster()) {
    text += " in clusters of " + to_string(sizes.attributes.cluster());
  }
  text += sizes.attributes.is_cooperative ? ", cooperative" : "";
  if (sizes.block_limits[1] != 0) {
    text += cat(" in blocks of ", sizes.block_limits[0], " to ", sizes.block_limits[1]);
  }
  if (sizes.shared_bytes != 0) {
    text += cat(", ", power(sizes.shared_bytes), " shared bytes");
  }
  if (sizes.shared_bytes_per_thread != 0) {
    text += cat(", ", sizes.shared_bytes_per_thread, " shared bytes a thread");
  }
  if (sizes.keys != decltype(sizes.keys){}) {
    text += ", key " + powers(sizes.keys, 0, " ");
  }
  return text;
}

}  // namespace hone
