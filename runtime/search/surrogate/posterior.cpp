#include "search/surrogate/posterior.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>

namespace hone::search {
namespace {

constexpr float least_deviation = 1e-4F;
constexpr float table_reach = 8;
constexpr float table_density = 64;

/// The expected improvement on a standard normal value, from -table_reach to table_reach.
std::vector<float> improvement_table() {
  std::vector<float> table(static_cast<std::size_t>(2 * table_reach * table_density) + 2);
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto z = static_cast<double>(static_cast<float>(i) / table_density - table_reach);
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    table[i] = static_cast<float>(z * std::erfc(-z / std::numbers::sqrt2) / 2 + density);
  }
  return table;
}

std::vector<float> narrowed(const std::vector<double>& values) {
  std::vector<float> result(values.size());
  std::ranges::transform(values, result.begin(), [](double x) { return static_cast<float>(x); });
  return result;
}

}  // namespace

void Posterior::observe(const Point& point) {
  std::vector<double> row;
  row.reserve(observations_.size() + 1);
  for (const Observation& other : observations_) {
    row.push_back(covariance_.between(point, other.point));
  }
  row.push_back(1 + covariance_.noise());
  factor_.append(std::move(row));
  observations_.push_back(
      {point, covariance_.distances(point), narrowed(factor_.row(factor_.size() - 1))});
}

void Posterior::add_candidate(const Point& point) {
  const std::size_t lane = candidates_++ % width;
  if (lane == 0) {
    blocks_.emplace_back().values.resize(point.size());
  }
  Block& block = blocks_.back();
  for (std::size_t d = 0; d < point.size(); ++d) {
    block.values[d][lane] = point[d];
  }
  block.rows.clear();
  block.explained = {};
}

Posterior::Lanes Posterior::combine(const std::vector<Lanes>& rows,
                                    const std::vector<float>& factors) {
  // Given plain floats, g++ vectorises across the rows instead, at a fraction of the speed.
  using Four = float __attribute__((vector_size(4 * sizeof(float))));
  struct Quad {
    Four value;
  };
  std::array<Quad, width / 4> sums{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t quad = 0; quad < sums.size(); ++quad) {
      Four terms;
      std::memcpy(&terms, &rows[i][4 * quad], sizeof terms);
      sums[quad].value += factors[i] * terms;
    }
  }
  return std::bit_cast<Lanes>(sums);
}

void Posterior::catch_up(Block& block) const {
  // Room for those to come before the next fit, where doubling would copy and waste more.
  if (block.rows.capacity() < observations_.size()) {
    block.rows.reserve(observations_.size() * 3 / 2);
  }
  while (block.rows.size() < observations_.size()) {
    const Observation& observation = observations_[block.rows.size()];
    Lanes row{};
    for (std::size_t d = 0; d < block.values.size(); ++d) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        row[lane] += observation.distances[d][block.values[d][lane]];
      }
    }
    const Lanes known = combine(block.rows, observation.factor_row);
    const float scale = 1 / observation.factor_row.back();
    for (std::size_t lane = 0; lane < width; ++lane) {
      row[lane] = (matern(row[lane]) - known[lane]) * scale;
      block.explained[lane] += row[lane] * row[lane];
    }
    block.rows.push_back(row);
  }
}

std::vector<Posterior::Belief> Posterior::beliefs(std::vector<double> targets) {
  factor_.solve(targets);
  const std::vector<float> whitened = narrowed(targets);
  float variance = 0;
  for (const float value : whitened) {
    variance += value * value / static_cast<float>(whitened.size());
  }
  std::vector<Belief> result(blocks_.size() * width);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    catch_up(blocks_[b]);
    const Lanes means = combine(blocks_[b].rows, whitened);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const float left = std::abs(1 - blocks_[b].explained[lane]);
      result[b * width + lane] = {means[lane], std::sqrt(variance * left) + least_deviation};
    }
  }
  result.resize(candidates_);
  return result;
}

float expected_improvement(Posterior::Belief belief, float best) {
  // Never destroyed, since a search may still run while the process exits.
  static const auto& table = *new std::vector<float>(improvement_table());
  const float z = (best - belief.mean) / belief.deviation;
  if (!(std::abs(z) < table_reach)) {
    return z > 0 ? best - belief.mean : 0;
  }
  const float place = (z + table_reach) * table_density;
  const auto below = static_cast<std::size_t>(place);
  const float past = place - static_cast<float>(below);
  return belief.deviation * (table[below] * (1 - past) + table[below + 1] * past);
}

}  // namespace hone::search
