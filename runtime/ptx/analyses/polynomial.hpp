#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace hone {

/// A sum of products of numbered unknowns, with coefficients modulo 2^64.
class Polynomial {
 public:
  /// The unknowns of one term, in order, each as often as its exponent.
  using Product = std::vector<int>;

  Polynomial() = default;
  explicit Polynomial(std::int64_t constant) { add({}, static_cast<std::uint64_t>(constant)); }
  [[nodiscard]] static Polynomial unknown(int number);

  /// None has a coefficient of zero.
  [[nodiscard]] const std::map<Product, std::uint64_t>& terms() const { return terms_; }
  [[nodiscard]] std::optional<std::int64_t> constant() const;
  void add(const Product& product, std::uint64_t coefficient);

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(Polynomial a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  std::map<Product, std::uint64_t> terms_;
};

}  // namespace hone
