#pragma once

#include <cmath>
#include <vector>

#include "search/domain.hpp"

namespace hone::search {

/// exp(-distance), from a polynomial so that loops over it vectorise.
template <class Real>
[[nodiscard]] inline Real decay(Real distance) {
  const Real x = distance / 16;
  Real power =
      1 +
      x * (1 + x * (Real{1} / 2 + x * (Real{1} / 6 + x * (Real{1} / 24 + x * (Real{1} / 120)))));
  power = 1 / power;
  power *= power;
  power *= power;
  power *= power;
  return power * power;
}

/// The Matérn 3/2 correlation at a squared distance.
template <class Real>
[[nodiscard]] inline Real matern(Real squared) {
  // Without a floor, the products of correlations would be subnormal, and slow.
  constexpr auto floor = static_cast<Real>(1e-9);
  const Real distance = std::sqrt(squared);
  return (1 + distance) * decay(distance) + floor;
}

/// How alike two points are expected to run. Each dimension adds up to three weighted distances:
/// between the values' ranks, whether they differ, and whether just one is a power of two.
class Covariance {
 public:
  explicit Covariance(const Domain& domain);

  [[nodiscard]] double between(const Point& a, const Point& b) const;
  /// The variance that the dimensions do not explain, where the rest is 1.
  [[nodiscard]] double noise() const { return noise_; }
  /// For each dimension, the squared distance from the point to each value.
  [[nodiscard]] std::vector<std::vector<float>> distances(const Point& point) const;

  /// Moves the weights and the noise towards those most probable for targets of mean zero.
  void fit(const std::vector<Point>& points, const std::vector<double>& targets, int steps);

 private:
  struct Term {
    std::size_t dimension;
    std::vector<double> places;  ///< of each value on a line; none to compare for equality
    double usual;                ///< the median of the weight's prior
    double weight = usual;

    [[nodiscard]] double distance(std::size_t a, std::size_t b) const {
      if (places.empty()) {
        return a == b ? 0 : 1;
      }
      return (places[a] - places[b]) * (places[a] - places[b]);
    }
  };

  /// Of the log likelihood, by the logarithm of each weight and then of the noise.
  [[nodiscard]] std::vector<double> gradient(const std::vector<float>& pairs,
                                             const std::vector<double>& targets) const;

  std::vector<std::size_t> sizes_;
  std::vector<Term> terms_;
  double noise_;
};

}  // namespace hone::search
