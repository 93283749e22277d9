#include "search/surrogate/covariance.hpp"

#include <algorithm>
#include <limits>

#include "search/surrogate/cholesky.hpp"

namespace hone::search {
namespace {

// Each weight, and the noise, has a log-normal prior.
constexpr double usual_rank_weight = 4.0;
constexpr double usual_other_weight = 0.7;
constexpr double usual_noise = 0.01;
constexpr double prior_variance = 2.0;
constexpr double least_noise = 1e-3;

constexpr double first_stride = 0.4;

/// From 0 to 1. What is no number lies in the middle.
std::vector<double> ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::vector<double> places(values.size(), 0.5);
  for (std::size_t i = 0; i < values.size() && sorted.size() > 1; ++i) {
    if (!std::isnan(values[i])) {
      const auto rank = std::ranges::lower_bound(sorted, values[i]) - sorted.begin();
      places[i] = static_cast<double>(rank) / static_cast<double>(sorted.size() - 1);
    }
  }
  return places;
}

std::vector<double> powers_of_two(std::vector<double> values) {
  for (double& value : values) {
    int exponent = 0;
    value = value == 0 || std::frexp(value, &exponent) == 0.5 ? 1 : 0;
  }
  return values;
}

bool varies(const std::vector<double>& places) {
  return std::ranges::min(places) != std::ranges::max(places);
}

}  // namespace

Covariance::Covariance(const Domain& domain) : noise_(usual_noise) {
  // So that two random points are about as alike, however many dimensions there are.
  const auto live = std::ranges::count_if(
      domain.dimensions, [](const auto& dimension) { return dimension.values.size() > 1; });
  const double share = 1 / std::max(static_cast<double>(live), 1.0);
  for (std::size_t d = 0; d < domain.dimensions.size(); ++d) {
    const std::vector<double>& values = domain.dimensions[d].values;
    sizes_.push_back(values.size());
    if (values.size() < 2) {
      continue;
    }
    const bool ordered = values.size() > 2 && varies(ranks(values));
    terms_.push_back({d, {}, share * (ordered ? usual_other_weight : usual_rank_weight / 2)});
    if (ordered) {
      terms_.push_back({d, ranks(values), share * usual_rank_weight});
      if (varies(powers_of_two(values))) {
        terms_.push_back({d, powers_of_two(values), share * usual_other_weight});
      }
    }
  }
}

double Covariance::between(const Point& a, const Point& b) const {
  double squared = 0;
  for (const Term& term : terms_) {
    squared += term.weight * term.distance(a[term.dimension], b[term.dimension]);
  }
  return matern(squared);
}

std::vector<std::vector<float>> Covariance::distances(const Point& point) const {
  std::vector<std::vector<float>> tables;
  tables.reserve(sizes_.size());
  for (const std::size_t size : sizes_) {
    tables.emplace_back(size);
  }
  for (const Term& term : terms_) {
    std::vector<float>& table = tables[term.dimension];
    for (std::size_t value = 0; value < table.size(); ++value) {
      table[value] += static_cast<float>(term.weight * term.distance(point[term.dimension], value));
    }
  }
  return tables;
}

std::vector<double> Covariance::gradient(const std::vector<float>& pairs,
                                         const std::vector<double>& targets) const {
  const std::size_t n = targets.size();
  const std::size_t width = terms_.size();
  Cholesky factor;
  std::vector<double> slopes;  // of each pair's correlation, by its squared distance
  slopes.reserve(n * n / 2);
  for (std::size_t i = 0; i < n; ++i) {
    std::vector<double> row(i + 1, 1 + noise_);
    for (std::size_t j = 0; j < i; ++j) {
      double squared = 0;
      for (std::size_t t = 0; t < width; ++t) {
        squared += terms_[t].weight * static_cast<double>(pairs[slopes.size() * width + t]);
      }
      row[j] = matern(squared);
      slopes.push_back(-row[j] / (1 + std::sqrt(squared)) / 2);
    }
    factor.append(std::move(row));
  }

  const auto inverse = factor.inverse();
  std::vector<double> alpha(n);
  double variance = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      alpha[i] += inverse[std::max(i, j)][std::min(i, j)] * targets[j];
    }
    variance += alpha[i] * targets[i] / static_cast<double>(n);
  }

  std::vector<double> result(width + 1);
  for (std::size_t i = 0, pair = 0; i < n; ++i) {
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      const double pull = (alpha[i] * alpha[j] / variance - inverse[i][j]) * slopes[pair];
      for (std::size_t t = 0; t < width; ++t) {
        result[t] += pull * static_cast<double>(pairs[pair * width + t]);
      }
    }
    result[width] += (alpha[i] * alpha[i] / variance - inverse[i][i]) * noise_ / 2;
  }
  for (std::size_t t = 0; t < width; ++t) {
    result[t] *= terms_[t].weight;
  }
  return result;
}

void Covariance::fit(const std::vector<Point>& points, const std::vector<double>& targets,
                     int steps) {
  std::vector<float> pairs;
  pairs.reserve(points.size() * points.size() / 2 * terms_.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (const Term& term : terms_) {
        const std::size_t d = term.dimension;
        pairs.push_back(static_cast<float>(term.distance(points[i][d], points[j][d])));
      }
    }
  }
  // Rprop: only the gradient's signs count, so there is no line search and no rate to choose.
  std::vector<double> strides(terms_.size() + 1);
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> slopes = gradient(pairs, targets);
    for (std::size_t t = 0; t < slopes.size(); ++t) {
      double& value = t < terms_.size() ? terms_[t].weight : noise_;
      const double usual = t < terms_.size() ? terms_[t].usual : usual_noise;
      const double slope = slopes[t] - std::log(value / usual) / prior_variance;
      const double growth = slope * strides[t] > 0 ? 1.2 : 0.5;
      const double length = step == 0 ? first_stride : std::min(std::abs(strides[t]) * growth, 1.0);
      strides[t] = std::copysign(length, slope);
      value *= std::exp(strides[t]);
    }
    noise_ = std::max(noise_, least_noise);
  }
}

}  // namespace hone::search
