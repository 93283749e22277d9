#pragma once

#include <array>
#include <vector>

#include "search/surrogate/cholesky.hpp"
#include "search/surrogate/covariance.hpp"

namespace hone::search {

/// A Gaussian process, and its beliefs about a pool of candidates. A further observation costs
/// O(pool x observations), even if it changes every target.
class Posterior {
 public:
  struct Belief {
    float mean = 0;
    float deviation = 0;
  };

  explicit Posterior(Covariance covariance) : covariance_(std::move(covariance)) {}

  void observe(const Point& point);
  void add_candidate(const Point& point);
  /// For each candidate, given a target for each observation. The prior's mean is zero.
  [[nodiscard]] std::vector<Belief> beliefs(std::vector<double> targets);

 private:
  static constexpr std::size_t width = 32;
  using Lanes = std::array<float, width>;

  /// As many candidates as have their sums in registers, and their rows in the nearest cache.
  struct Block {
    std::vector<std::array<std::uint16_t, width>> values;  ///< by dimension
    std::vector<Lanes> rows;  ///< L^-1 times the covariances with the observations
    Lanes explained{};        ///< the sum of the rows' squares
  };

  struct Observation {
    Point point;
    std::vector<std::vector<float>> distances;
    std::vector<float> factor_row;
  };

  void catch_up(Block& block) const;
  [[nodiscard]] static Lanes combine(const std::vector<Lanes>& rows,
                                     const std::vector<float>& factors);

  Covariance covariance_;
  Cholesky factor_;
  std::vector<Observation> observations_;
  std::vector<Block> blocks_;
  std::size_t candidates_ = 0;
};

/// By how much a value of that belief is expected to fall below `best`.
[[nodiscard]] float expected_improvement(Posterior::Belief belief, float best);

}  // namespace hone::search
