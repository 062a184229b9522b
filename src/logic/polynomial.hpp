#pragma once

#include <map>
#include <optional>

#include "logic/term.hpp"

namespace pagoda::logic {

// A sum of distinct terms with nonzero coefficients, and a constant. Products are not multiplied out.
struct Linear {
  std::map<Term, mpq_class> coefficients;
  mpq_class constant;

  static Linear of(const Term& term);
  void add(const Term& term, const mpq_class& factor);
  Term term(Sort sort) const;
  mpq_class content() const;  // positive; the coefficients divided by it are coprime ints
};

mpz_class round_down(const mpq_class& value);
// The int with the same value, if the term is a polynomial in ints with int coefficients.
std::optional<Term> as_integer(const Term& term);

// Sorted factors, with repeats. A factor is any number that is not a constant, a sum or a product.
using Monomial = Terms;

// Fully multiplied out, with rational coefficients, and reduced by the polynomials of algebraic constants.
// An int factor stands for its value, with no `to_real`. Throws Unsupported past some thousands of monomials.
class Polynomial {
 public:
  Polynomial() = default;
  explicit Polynomial(const mpq_class& constant);
  static Polynomial of(const Term& term);

  const std::map<Monomial, mpq_class>& monomials() const { return monomials_; }
  bool is_zero() const { return monomials_.empty(); }
  std::optional<mpq_class> constant() const;  // if that is all it is
  size_t degree() const;
  std::vector<Polynomial> coefficients_in(const Term& factor) const;  // from its 0th power up; not empty
  Term term(Sort sort) const;  // for an int, all coefficients and factors must be ints

  void add(const Monomial& monomial, const mpq_class& coefficient);
  friend Polynomial operator+(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  std::map<Monomial, mpq_class> monomials_;
};

// Multiplies out every product inside `term`, but for those that would grow too large.
Term expand(const Term& term);

// The value of `variable` at which an `equal` holds, if it is linear in it and the value has its sort.
std::optional<Term> solve_for(const Term& variable, const Term& equation);

}  // namespace pagoda::logic
