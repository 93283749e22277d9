#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>

namespace hone::workloads {

/// What one element must be after a launch.
struct Expected {
  double value = 0;
  double tolerance = 0;  ///< absolute
};

/// Computes one element of an output on the CPU.
using Reference = std::function<Expected(std::size_t index)>;

/// A first-order error bound: `ulps` units in the last place of `magnitude`, which is the sum of
/// the absolute values of the terms, so that the bound holds where they cancel. An approximate
/// division or square root costs at most 2 ulps, and any other operation a half.
template <class T = float>
[[nodiscard]] Expected within(double ulps, double magnitude, double value) {
  return {value, ulps * std::numeric_limits<T>::epsilon() * magnitude};
}

/// The error of adding `terms` numbers in any order. Roundings of at most half an ulp add up like
/// a random walk, and this is over ten of its standard deviations.
[[nodiscard]] inline double summation_ulps(double terms) { return 3 * std::sqrt(terms); }

/// A sum that keeps the magnitude of its terms, for within().
struct Sum {
  double value = 0;
  double magnitude = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
  }
};

}  // namespace hone::workloads
