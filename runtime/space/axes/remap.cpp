#include <algorithm>
#include <array>
#include <bit>

#include "space/mapping_axis.hpp"
#include "support/text.hpp"

// A value is the patch of the call's threads that one real block runs, such as 32x8. With a "t"
// after it, warps run down the patch and not across.
namespace hone {
namespace {

struct Patch {
  Dim threads;
  bool is_transposed = false;

  [[nodiscard]] std::string text() const { return to_string(threads) + (is_transposed ? "t" : ""); }
};

std::optional<Patch> parse_patch(std::string_view text) {
  const bool is_transposed = text.ends_with('t');
  const auto threads = parse_block_sizes(text.substr(0, text.size() - (is_transposed ? 1 : 0)));
  return threads ? std::optional(Patch{*threads, is_transposed}) : std::nullopt;
}

std::optional<std::string> parse_remap(std::string_view text) {
  const auto patch = parse_patch(text);
  return text == "none" ? std::optional<std::string>(text)
         : patch        ? std::optional(patch->text())
                        : std::nullopt;
}

/// So many threads, in rows of that length, or as near to it as the call's own sizes allow.
Dim patch_within(const Dim& call, std::int64_t count, std::int64_t row) {
  const auto up_to = [](std::int64_t wanted, std::int64_t size) {
    return std::min(wanted, static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(size)));
  };
  Dim patch(up_to(row, call.x));
  patch.y = up_to(count / patch.x, call.y);
  patch.z = up_to(std::min(count / patch.count(), max_block.z), call.z);
  patch.x = up_to(count / (patch.y * patch.z), call.x);
  return patch;
}

Offer offer_patches(const LaunchInfo& launch_info) {
  if (std::string obstacle = obstacle_to_mapping(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  const Dim call = threads_of_call(launch_info);
  Offer offer;
  const auto add = [&](const Patch& patch, std::int64_t fewest = warp_size) {
    if (patch.threads.count() >= fewest && patch.text() != to_string(launch_info.block) &&
        std::ranges::count(offer.values, patch.text()) == 0) {
      offer.values.push_back(patch.text());
    }
  };
  // A small call leaves multiprocessors idle, unless its blocks are smaller still.
  const double all = all_threads_of_call(launch_info);
  for (const std::int64_t count : {32, 16, 8, 4}) {
    if (all <= 8.0 * static_cast<double>(count * launch_info.multiprocessors)) {
      add({patch_within(call, count, count)}, count);
    }
  }
  constexpr std::array<std::pair<int, int>, 8> counts_and_rows{
      {{256, 32}, {256, 64}, {256, 256}, {128, 32}, {128, 128}, {512, 32}, {512, 512}, {64, 64}}};
  for (const auto& [count, row] : counts_and_rows) {
    add({patch_within(call, count, row)});
  }
  // For a kernel whose y runs along the rows of its arrays.
  for (const std::int64_t column : {32, 256}) {
    const Dim turned = patch_within({call.y, call.x, call.z}, 256, column);
    if (turned.x > 1 && call.x > 1) {
      add({{turned.y, turned.x, turned.z}, true});
    }
  }
  return offer;
}

void apply_patch(const Axis& /*axis*/, const std::string& value, const LaunchInfo& launch_info,
                 Variant& variant) {
  if (const auto patch = parse_patch(value)) {
    edit_mapping(variant, launch_info, [&](Mapping& mapping) {
      mapping.threads = patch->threads;
      mapping.is_transposed = patch->is_transposed;
    });
  }
}

}  // namespace

extern constinit const Axis remap_axis =
    mapping_axis({.name = "remap",
                  .plain = "none",
                  .takes = "none, or 1 to 1024 threads as 256, 32x8, 32x4x2 or 8x32t",
                  .parse = parse_remap,
                  .offer = offer_patches,
                  .apply = apply_patch});

}  // namespace hone
