#pragma once

#include <vector>

namespace hone::search {

/// The lower factor L of a positive definite matrix that grows by a row at a time.
class Cholesky {
 public:
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] const std::vector<double>& row(std::size_t i) const { return rows_[i]; }

  /// Takes the matrix's next row, up to and including the diagonal.
  void append(std::vector<double> row);
  /// Replaces the first size() values b by the x of L x = b.
  void solve(std::vector<double>& values) const;
  /// The lower triangle of the matrix's inverse.
  [[nodiscard]] std::vector<std::vector<double>> inverse() const;

 private:
  std::vector<std::vector<double>> rows_;
};

}  // namespace hone::search
