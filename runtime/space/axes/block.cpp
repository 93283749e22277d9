#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "space/axis.hpp"
#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Sizes = std::array<std::int64_t, 3>;

constexpr std::int64_t usual_threads = 256;

Sizes sizes_of(const Dim& dim) { return {dim.x, dim.y, dim.z}; }
Dim dim_of(const Sizes& sizes) { return {sizes[0], sizes[1], sizes[2]}; }
int exponent(std::int64_t size) { return std::countr_zero(static_cast<std::uint64_t>(size)); }

/// The dimensions that a block may span. A kernel need not guard one that has a single thread, so
/// a block that was wider there would do its work twice.
std::vector<std::size_t> open_dimensions(const ShapeData& shape) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < 3; ++i) {
    if (sizes_of(shape.extent).at(i) > 1) {
      open.push_back(i);
    }
  }
  return open.empty() ? std::vector<std::size_t>{0} : open;
}

/// The largest launch of the shape's size class, for which a choice must hold too.
ShapeData largest_of_class(ShapeData shape) {
  const auto up = [](std::int64_t size) {
    return static_cast<std::int64_t>(
        std::bit_ceil<std::uint64_t>(std::min(size, std::int64_t{1} << 62)));
  };
  shape.extent = {up(shape.extent.x), up(shape.extent.y), up(shape.extent.z)};
  return shape;
}

/// All powers of two, of a warp or more, that can cover the launch.
std::vector<Dim> possible_blocks(const ShapeData& shape) {
  Sizes most{1, 1, 1};
  for (const std::size_t i : open_dimensions(shape)) {
    most.at(i) = sizes_of(max_block).at(i);
  }
  const ShapeData largest = largest_of_class(shape);
  std::vector<Dim> blocks;
  for (Dim block; block.z <= most[2]; block.z *= 2) {
    for (block.y = 1; block.y <= most[1]; block.y *= 2) {
      for (block.x = 1; block.x <= most[0]; block.x *= 2) {
        if (block.count() >= warp_size && block.count() <= max_block_threads &&
            takes_block(shape, block) && fits_within(geometry_for(largest, block).grid, max_grid)) {
          blocks.push_back(block);
        }
      }
    }
  }
  return blocks;
}

Dim usual_block(const ShapeData& shape) {
  constexpr std::array<Sizes, 3> by_rank{{{usual_threads, 1, 1}, {32, 8, 1}, {32, 4, 2}}};
  const auto open = open_dimensions(shape);
  Sizes sizes{1, 1, 1};
  for (std::size_t i = 0; i < open.size(); ++i) {
    sizes.at(open[i]) = by_rank.at(open.size() - 1).at(i);
  }
  return dim_of(sizes);
}

BlockUse block_use(const Traits& traits, const ShapeData& shape) {
  const std::size_t last = open_dimensions(shape).back();
  return last < traits.block_uses.size() ? traits.block_uses[last] : BlockUse::any;
}

bool is_free(const LaunchInfo& launch_info) {
  const Traits& traits = launch_info.baseline->traits;
  return !traits.required_block &&
         (launch_info.shape.max_block != 0 ||
          (!traits.cooperates && block_use(traits, launch_info.shape) == BlockUse::any));
}

/// Leaves out blocks that are much larger than the problem, or too narrow to read whole sectors.
bool is_promising(const LaunchInfo& launch_info, const Dim& block) {
  const Sizes sizes = sizes_of(block);
  const Sizes extent = sizes_of(largest_of_class(launch_info.shape).extent);
  const auto open = open_dimensions(launch_info.shape);
  const std::size_t first = open.front();
  return sizes.at(first) >= std::min<std::int64_t>(open.size() == 3 ? 16 : 8, extent.at(first)) &&
         std::ranges::all_of(open, [&](std::size_t i) {
           return sizes.at(i) <= std::max(extent.at(i), sizes_of(launch_info.block).at(i));
         });
}

Offer offer_blocks(const LaunchInfo& launch_info) {
  if (launch_info.baseline->traits.required_block) {
    return {{}, "the block stays, since the kernel requires it"};
  }
  if (!is_free(launch_info)) {
    return {{},
            "the block stays, since the kernel works by warps or shares memory; "
            "block_limits() frees it"};
  }
  Offer offer;
  for (const Dim& block : possible_blocks(launch_info.shape)) {
    if (block != launch_info.block && is_promising(launch_info, block) &&
        block.count() <= launch_info.baseline->traits.max_threads) {
      offer.values.push_back(to_string(block));
    }
  }
  return offer;
}

std::optional<std::string> parse_block(std::string_view text) {
  const auto block = parse_block_sizes(text);
  return block ? std::optional(to_string(*block)) : std::nullopt;
}

void apply_block(const Axis& /*axis*/, const std::string& value, const LaunchInfo& /*launch_info*/,
                 Variant& variant) {
  variant.launch.block = parse_block_sizes(value).value();
}

std::string block_objection(const Traits& traits, const ShapeData& shape) {
  if (shape.block_is_fixed) {
    return {};
  }
  if (traits.required_block) {
    return takes_block(shape, *traits.required_block)
               ? ""
               : cat("it requires blocks of ", to_string(*traits.required_block),
                     " threads, which block_limits() leaves out. Remove block_limits()");
  }
  const BlockUse use = block_use(traits, shape);
  if (shape.max_block != 0 || use <= BlockUse::whole_warps ||
      (use == BlockUse::shared_per_thread && shape.shared_bytes_per_thread != 0)) {
    return {};
  }
  return cat("threads() picks the block, but the kernel may be written for a certain one: it ",
             !traits.unknown.empty() ? cat("has ", traits.unknown, ", which hone does not know")
             : traits.cooperates
                 ? "uses shared memory, barriers or its place in the block"
                 : "does not find its work by blockIdx * blockDim + threadIdx and gridDim * "
                   "blockDim alone",
             ". Launch it with grid(blocks, block), as <<<blocks, block>>> did. If it is right for "
             "any power-of-two block of lo to hi threads, add block_limits(lo, hi) instead");
}

/// The kernel's required block. Else 256 threads, or the nearest that the kernel and the caller's
/// limits allow.
Dim baseline_block(const LaunchInfo& launch_info) {
  const ShapeData& shape = launch_info.shape;
  if (shape.block_is_fixed) {
    return shape.block;
  }
  if (const auto& required = launch_info.baseline->traits.required_block) {
    return *required;
  }
  const Dim usual = usual_block(shape);
  const auto remoteness = [&](const Dim& block) {
    const auto apart = [](auto a, auto b) { return std::abs(exponent(a) - exponent(b)); };
    const bool launches = launch_obstacle(launch_info.architecture, launch_info.multiprocessors,
                                          *launch_info.baseline, geometry_for(shape, block))
                              .empty();
    return std::tuple(!launches, apart(block.count(), usual_threads), apart(block.x, usual.x),
                      apart(block.y, usual.y));
  };
  const auto blocks = possible_blocks(shape);
  return blocks.empty() ? usual : std::ranges::min(blocks, {}, remoteness);
}

/// The block to use for a pinned value, or nothing if the kernel may be wrong with it.
std::optional<Dim> pinned_block(const LaunchInfo& launch_info, const std::string& value) {
  Dim block = parse_block_sizes(value).value();
  if (!launch_info.shape.block_is_fixed) {
    const auto open = open_dimensions(launch_info.shape);
    Sizes sizes{1, 1, 1};
    for (std::size_t i = 0; i < 3; ++i) {
      sizes.at(std::ranges::count(open, i) != 0 ? i : open.front()) *= sizes_of(block).at(i);
    }
    block = dim_of(sizes);
  }
  const bool is_allowed = !launch_info.shape.block_is_fixed && is_free(launch_info) &&
                          takes_block(launch_info.shape, block) && fits_within(block, max_block);
  return is_allowed || block == baseline_block(launch_info) ? std::optional(block) : std::nullopt;
}

Settled settle_block(const std::string* pin, LaunchInfo& launch_info) {
  const auto pinned = pin != nullptr ? pinned_block(launch_info, *pin) : std::nullopt;
  launch_info.block = pinned ? *pinned : baseline_block(launch_info);
  Settled settled{to_string(launch_info.block)};
  if (pin != nullptr && !pinned) {
    settled.refusal = launch_info.shape.block_is_fixed
                          ? "the launch fixes the block"
                          : "the kernel may depend on its block and no block_limits() allow it";
  }
  return settled;
}

}  // namespace

extern constinit const Axis block_axis{
    .name = "block",
    .takes = "1 to 1024 threads as 256, 32x8 or 32x4x2",
    .stage = Stage::launch,
    .effect = Effect::order,
    .parse = parse_block,
    .offer = offer_blocks,
    .apply = apply_block,
    .applies = [](const LaunchInfo& launch_info) { return !launch_info.shape.block_is_fixed; },
    .settle = settle_block,
    .objection = block_objection,
    .may_reorder = [](const LaunchInfo& launch_info) { return launch_info.shape.max_block != 0; },
    .follows_maths = true};

}  // namespace hone
