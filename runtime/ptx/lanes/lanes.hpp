#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Several independent threads as the *lanes* of one, which runs them in step.
namespace hone::ptx {

/// The lanes are a rectangle, and a value may differ between its columns, its rows, or both.
enum Variance : std::uint8_t { same = 0, by_column = 1, by_row = 2, by_lane = 3 };

struct Lane {
  std::int64_t column = 0;
  std::int64_t row = 0;
};

/// A register that a lane starts with: another register's value, and a constant more.
struct Seed {
  std::string name;
  std::string base;
  std::int64_t more = 0;
  Lane lane;
};

/// How much a register grows from one lane to its neighbour.
using Strides = std::map<std::string, std::int64_t, std::less<>>;

struct Lanes {
  std::int64_t across = 1;
  std::int64_t down = 1;
  /// The columns come in runs of so many, whose accesses may lie side by side.
  std::int64_t neighbours = 1;
  /// All that sets the lanes apart.
  std::vector<Seed> seeds;
  /// Those that the caller knows, within such a run.
  Strides strides;
};

}  // namespace hone::ptx
