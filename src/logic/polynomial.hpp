#pragma once

#include <map>
#include <optional>

#include "algebra/polynomial.hpp"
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

using algebra::round_down;
// The int with the same value, if the term is a polynomial in ints with int coefficients.
std::optional<Term> as_integer(const Term& term);

// Sorted factors, with repeats. A factor is any number that is not a constant, a sum or a product.
using Monomial = Terms;

// Fully multiplied out, with rational coefficients, and reduced by the polynomials of algebraic constants.
// An int factor stands for its value, with no `to_real`. Throws Unsupported past some thousands of monomials.
class Polynomial : public algebra::Polynomial<Polynomial, Monomial, mpq_class> {
 public:
  Polynomial() = default;
  explicit Polynomial(const mpq_class& constant) { add({}, constant); }
  static Polynomial of(const Term& term);

  size_t degree() const;
  std::vector<Polynomial> coefficients_in(const Term& factor) const;  // from its 0th power up; not empty
  Term term(Sort sort) const;  // for an int, all coefficients and factors must be ints

  void add(const Monomial& monomial, const mpq_class& coefficient);
  static Monomial product(const Monomial& a, const Monomial& b);
};

// Multiplies out every product inside `term`, but for those that would grow too large.
Term expand(const Term& term);

// The value of `variable` at which an `equal` holds, if it is linear in it and the value has its sort.
std::optional<Term> solve_for(const Term& variable, const Term& equation);

}  // namespace pagoda::logic
