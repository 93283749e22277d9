#include "tools/cli/arguments/launch_shape.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "tools/cli/arguments/numbers.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

void check_combination(const Given& given) {
  const bool fixed = given.has("--grid") || given.has("--block");
  if (given.has("--threads") == fixed || given.has("--grid") != given.has("--block")) {
    throw UsageError(
        "give either --threads X[,Y,Z], and hone picks the block, or both --grid and --block");
  }
  if (fixed && given.has("--block-limits")) {
    throw UsageError("--block-limits goes with --threads, since --block fixes the block");
  }
  if (fixed && given.has("--grid-stride")) {
    throw UsageError("--grid-stride goes with --threads, since --grid fixes the grid");
  }
}

std::int64_t size_of(const std::string& option, const OptionExpression& expression,
                     const ParameterValues& values, std::int64_t least, std::int64_t most) {
  const std::int64_t size = expression.evaluate(values);
  if (size >= least && size <= most) {
    return size;
  }
  const std::string rule = option + (size < least ? " takes at least " + std::to_string(least)
                                                  : " takes at most " + std::to_string(most));
  if (!expression.uses_parameters()) {
    throw UsageError(rule + ", not " + expression.text());
  }
  throw UsageError(rule + ", but " + expression.text() + " is " + std::to_string(size) +
                   expression.circumstances(values) + "; a --constraint can rule that out");
}

}  // namespace

LaunchShape::LaunchShape(const Given& given, const std::vector<UserParameter>& parameters)
    : has_grid_stride_(given.has("--grid-stride")) {
  check_combination(given);
  const auto parse = [&](const std::string& option, std::size_t most) {
    Sizes sizes{option};
    if (!given.has(option)) {
      return sizes;
    }
    for (const std::string& part : split_outside(given.one(option), "()")) {
      sizes.parts.emplace_back(option, part, parameters);
    }
    if (sizes.parts.size() > most) {
      throw UsageError(option + " takes " +
                       (most == 1 ? "one size" : "1 to 3 sizes with commas between") + ", not '" +
                       given.one(option) + "'");
    }
    return sizes;
  };
  extent_ = parse(given.has("--threads") ? "--threads" : "--grid", 3);
  block_ = parse("--block", 3);
  shared_bytes_ = parse("--shared-bytes", 1);
  shared_bytes_per_thread_ = parse("--shared-bytes-per-thread", 1);
  if (has_grid_stride_ && extent_.parts.size() > 1) {
    throw UsageError("--grid-stride goes with --threads in one dimension");
  }
  if (given.has("--block-limits")) {
    block_limits_ = parse_counts("--block-limits", given.one("--block-limits"), 2, 2);
    if (block_limits_[0] > block_limits_[1]) {
      throw UsageError("--block-limits takes LO,HI with the lower first, not " +
                       given.one("--block-limits"));
    }
  }
  if (given.has("--key")) {
    keys_ = parse_counts("--key", given.one("--key"), 1, 4);
    keys_.resize(4);
  }
}

Shape LaunchShape::operator()(const ParameterValues& values) const {
  const Dim extent = extent_.dim(values);
  Shape shape = (block_.parts.empty() ? threads(extent) : grid(extent, block_.dim(values)))
                    .shared_bytes(shared_bytes_.bytes(values))
                    .shared_bytes_per_thread(shared_bytes_per_thread_.bytes(values));
  if (!block_limits_.empty()) {
    shape = shape.block_limits(block_limits_[0], block_limits_[1]);
  }
  if (!keys_.empty()) {
    shape = shape.key(keys_[0], keys_[1], keys_[2], keys_[3]);
  }
  return has_grid_stride_ ? shape.grid_stride() : shape;
}

std::optional<Shape> LaunchShape::fixed() const {
  for (const Sizes* sizes : {&extent_, &block_, &shared_bytes_, &shared_bytes_per_thread_}) {
    if (std::ranges::any_of(sizes->parts, &OptionExpression::uses_parameters)) {
      return std::nullopt;
    }
  }
  return (*this)({});
}

Dim LaunchShape::Sizes::dim(const ParameterValues& values) const {
  std::array<std::int64_t, 3> sizes{1, 1, 1};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    sizes.at(i) = size_of(option, parts[i], values, 1, INT64_MAX);
  }
  if (static_cast<Number>(sizes[0]) * sizes[1] * sizes[2] > INT64_MAX) {
    throw UsageError(option + " " + std::to_string(sizes[0]) + "," + std::to_string(sizes[1]) +
                     "," + std::to_string(sizes[2]) + " is 2^63 or more in all");
  }
  return {sizes[0], sizes[1], sizes[2]};
}

std::int64_t LaunchShape::Sizes::bytes(const ParameterValues& values) const {
  return parts.empty() ? 0 : size_of(option, parts.front(), values, 0, INT_MAX);
}

}  // namespace hone::cli
