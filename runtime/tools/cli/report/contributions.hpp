#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "hone/report.hpp"

namespace hone::cli::reporting {

/// What a contribution rests on, the weakest first. A pair is two trials that differ in one axis.
enum class Evidence : std::uint8_t {
  none,        ///< one of the two values was never timed
  confounded,  ///< the fastest trial with each value, which differ in other axes too
  pairs,       ///< the median of pairs, none of which holds the winner
  winner,      ///< the pair that holds the winner
};

/// What it does to the speed to move one axis from the baseline's value to another.
struct Contribution {
  std::string axis;
  std::string from;
  std::string to;        ///< the winner's, or the best other value if the winner kept `from`
  bool changed = false;  ///< whether the winner has `to`
  Evidence evidence = Evidence::none;
  double speedup = 1;
  bool same_code = false;      ///< each pair behind `speedup` is one machine code
  bool within_spread = false;  ///< the winner's pair is no further apart than its spread
  std::size_t pairs = 0;
  double least = 1;  ///< the speed-ups of all pairs
  double most = 1;
};

struct Contributions {
  std::vector<Contribution> axes;     ///< those that the winner changed first, by their gain
  std::vector<std::string> constant;  ///< the flags that all trials share
};

/// The trials must hold the baseline and the winner, as a Record's do.
[[nodiscard]] Contributions contributions(const Report& report);

[[nodiscard]] const char* name_of(Evidence evidence);

}  // namespace hone::cli::reporting
