#pragma once

#include <map>

#include "algebra/number.hpp"
#include "support/errors.hpp"
#include "support/work.hpp"

namespace pagoda::algebra {

// A sum of monomials with nonzero coefficients. `Monomial()` is 1. `Self` derives from this, and gives
//   static Monomial product(a, b);
//   void add(monomial, coefficient);  which brings the monomial to normal form, and then calls `accumulate`
template <class Self, class Monomial, class Coefficient>
class Polynomial {
 public:
  Polynomial() = default;
  explicit Polynomial(const Coefficient& constant) { accumulate(Monomial(), constant); }

  const std::map<Monomial, Coefficient>& monomials() const { return monomials_; }
  bool is_zero() const { return monomials_.empty(); }
  // If that is all it is.
  std::optional<Coefficient> constant() const {
    if (is_zero()) return Coefficient();
    if (monomials_.size() > 1 || monomials_.begin()->first != Monomial()) return std::nullopt;
    return monomials_.begin()->second;
  }

  friend Self operator+(Self a, const Self& b) {
    for (const auto& [monomial, coefficient] : b.monomials_) a.add(monomial, coefficient);
    return a;
  }
  friend Self operator-(Self a, const Self& b) {
    for (const auto& [monomial, coefficient] : b.monomials_) a.add(monomial, -coefficient);
    return a;
  }
  friend Self operator*(const Self& a, const Self& b) {
    constexpr size_t most_products = 200000;
    const size_t products = a.monomials_.size() * b.monomials_.size();
    if (products > most_products) throw Unsupported("a polynomial is too large");
    spend(static_cast<Work>(products));
    Self result;
    for (const auto& [left, x] : a.monomials_) {
      for (const auto& [right, y] : b.monomials_) result.add(Self::product(left, right), x * y);
    }
    return result;
  }
  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 protected:
  void accumulate(Monomial monomial, const Coefficient& coefficient) {
    const auto [entry, is_new] = monomials_.try_emplace(std::move(monomial), coefficient);
    if (!is_new) entry->second = entry->second + coefficient;
    if (entry->second == 0) monomials_.erase(entry);
  }

 private:
  std::map<Monomial, Coefficient> monomials_;
};

// In one variable, whose exponent is the monomial.
class Univariate : public Polynomial<Univariate, size_t, Number> {
 public:
  using Polynomial::Polynomial;
  static Univariate variable() {
    Univariate x;
    x.add(1, 1);
    return x;
  }
  static size_t product(size_t a, size_t b) { return a + b; }
  void add(size_t exponent, const Number& coefficient) { accumulate(exponent, coefficient); }

  size_t degree() const { return is_zero() ? 0 : monomials().rbegin()->first; }
  std::vector<Number> coefficients() const {
    std::vector<Number> all(degree() + 1);
    for (const auto& [exponent, coefficient] : monomials()) all[exponent] = coefficient;
    return all;
  }
};

// These take coefficients, from the constant term up, in any ring that can be made from an mpq_class.

template <class Ring>
Ring evaluate(const std::vector<Ring>& polynomial, const Ring& x) {
  Ring value;
  for (size_t d = polynomial.size(); d-- > 0;) value = value * x + polynomial[d];
  return value;
}

// A q with ratio * q(y + 1) - q(y) = p(y). `inverse` is 1 / (ratio - 1), or none if the ratio is 1.
// On the left, the coefficient of y^d is (ratio - 1) q[d] + ratio * sum(j > d: C(j, d) q[j]).
// From the top down, that fixes q[d], or q[d + 1] if the ratio is 1.
template <class Ring>
std::vector<Ring> antidifference(const std::vector<Ring>& p, const Ring& ratio,
                                 const std::optional<Ring>& inverse) {
  std::vector<Ring> q(p.size() + 1);
  for (size_t d = p.size(); d-- > 0;) {
    Ring left = p[d];
    mpq_class binomial = 1;
    for (size_t j = d + 1; j < q.size(); ++j) {
      binomial = binomial * j / (j - d);
      left = left - ratio * Ring(binomial) * q[j];
    }
    q[inverse ? d : d + 1] = left * inverse.value_or(Ring(mpq_class(1, d + 1)));
  }
  return q;
}

}  // namespace pagoda::algebra
