#include "search/surrogate/cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hone::search {
namespace {

constexpr double least_pivot = 1e-6;

double dot(const std::vector<double>& a, const std::vector<double>& b, std::size_t count) {
  // Separate sums, since the compiler may not reorder one.
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= count; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += a[i + lane] * b[i + lane];
    }
  }
  for (; i < count; ++i) {
    sums[0] += a[i] * b[i];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void add_scaled(std::vector<double>& sum, double factor, const std::vector<double>& terms) {
  const std::size_t count = std::min(sum.size(), terms.size());
  for (std::size_t i = 0; i < count; ++i) {
    sum[i] += factor * terms[i];
  }
}

}  // namespace

void Cholesky::append(std::vector<double> row) {
  solve(row);
  row.back() = std::sqrt(std::max(row.back() - dot(row, row, size()), least_pivot));
  rows_.push_back(std::move(row));
}

void Cholesky::solve(std::vector<double>& values) const {
  for (std::size_t i = 0; i < size(); ++i) {
    values[i] = (values[i] - dot(rows_[i], values, i)) / rows_[i][i];
  }
}

std::vector<std::vector<double>> Cholesky::inverse() const {
  std::vector<std::vector<double>> of_factor(size());
  std::vector<std::vector<double>> result(size());
  for (std::size_t i = 0; i < size(); ++i) {
    std::vector<double>& row = of_factor[i];
    row.resize(i + 1);
    result[i].resize(i + 1);
    row[i] = 1 / rows_[i][i];
    for (std::size_t k = 0; k < i; ++k) {
      add_scaled(row, -rows_[i][k] * row[i], of_factor[k]);
    }
    for (std::size_t k = 0; k <= i; ++k) {
      add_scaled(result[k], row[k], row);
    }
  }
  return result;
}

}  // namespace hone::search
