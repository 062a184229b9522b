#pragma once

#include "algebra/polynomial.hpp"
#include "solution/symbolic/terms.hpp"

namespace pagoda::solution {

// A factor that is no sum, product or small power.
struct Atom {
  std::string key;
  ExprPtr expr;
  friend bool operator==(const Atom& a, const Atom& b) { return a.key == b.key; }
  friend auto operator<=>(const Atom& a, const Atom& b) { return a.key <=> b.key; }
};
using Monomial = std::vector<Atom>;  // sorted, with repeats

// An expression multiplied out.
class Expansion : public algebra::Polynomial<Expansion, Monomial, Number> {
 public:
  using Polynomial::Polynomial;
  static Expansion of(const ExprPtr& expr);
  static Monomial product(const Monomial& a, const Monomial& b);
  void add(const Monomial& monomial, const Number& coefficient) { accumulate(monomial, coefficient); }

  ExprPtr expr() const;
  size_t degree() const;
  Exprs atoms() const;
  bool has_whole_coefficients() const;
  // The quotient and the remainder. The divisor is not 0.
  std::pair<Expansion, Expansion> divided_by(const Expansion& divisor) const;
  // The coefficients of the powers of a local, from the constant term up. None if an atom hides it.
  std::optional<std::vector<Expansion>> in_powers_of(const Binder& binder) const;
};

inline ExprPtr expanded(const ExprPtr& expr) { return Expansion::of(expr).expr(); }
inline ExprPtr shortest(const ExprPtr& expr) {
  return size_of(expanded(expr)) < size_of(expr) ? expanded(expr) : expr;
}
std::optional<Number> constant_difference(const ExprPtr& a, const ExprPtr& b);

// Values for some of the binders at which the patterns equal the targets, added to `found`. It solves for a
// binder that stands alone in a sum, perhaps under a remainder.
void solve(const Exprs& patterns, const Exprs& targets, const Binders& binders, Substitution& found);

// The factors that it shares with the candidates or that all its terms have, then what is left.
Exprs factors_of(const ExprPtr& expr, const Exprs& candidates);
// A quadratic as multiples of squares and a rest; null if it has no square to complete.
ExprPtr with_squares_completed(const ExprPtr& expr);

}  // namespace pagoda::solution
