#include "ptx/analyses/polynomial.hpp"

#include <algorithm>

namespace hone {

Polynomial Polynomial::unknown(int number) {
  Polynomial result;
  result.add({number}, 1);
  return result;
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (terms_.empty()) {
    return 0;
  }
  const auto& [product, coefficient] = *terms_.rbegin();
  return product.empty() ? std::optional(static_cast<std::int64_t>(coefficient)) : std::nullopt;
}

void Polynomial::add(const Product& product, std::uint64_t coefficient) {
  std::uint64_t& sum = terms_[product];
  sum += coefficient;
  if (sum == 0) {
    terms_.erase(product);
  }
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [product, coefficient] : b.terms_) {
    a.add(product, coefficient);
  }
  return a;
}

Polynomial operator-(Polynomial a, const Polynomial& b) {
  for (const auto& [product, coefficient] : b.terms_) {
    a.add(product, -coefficient);
  }
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial result;
  for (const auto& [ours, our_coefficient] : a.terms_) {
    for (const auto& [theirs, their_coefficient] : b.terms_) {
      Polynomial::Product product;
      std::ranges::merge(ours, theirs, std::back_inserter(product));
      result.add(product, our_coefficient * their_coefficient);
    }
  }
  return result;
}

}  // namespace hone
