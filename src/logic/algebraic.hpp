#pragma once

#include <optional>

#include "algebra/number.hpp"
#include "logic/term.hpp"

// Irrational constants. The builders reduce products of one by its polynomial, divide by polynomials in one,
// and decide comparisons between them, so arithmetic in Q(w) is exact and ends in a polynomial in w.
namespace pagoda::logic {

// The real root number `index`, from 0 and ascending, of a square-free polynomial given from its constant
// term up. Give the minimal polynomial, so that equal numbers are equal terms.
Term algebraic(const std::vector<mpz_class>& coefficients, size_t index);

struct Root {
  std::vector<mpz_class> coefficients;
  algebra::Number value;
  mpq_class low;  // the polynomial has just this root between them, and opposite signs at the two
  mpq_class high;
};
Root root_of(const Term& algebraic);

// These are for a rational constant or a polynomial in one algebraic constant; other terms give nothing.
std::optional<int> exact_sign(const Term& term);
std::optional<mpz_class> exact_floor(const Term& term);
std::optional<Term> exact_inverse(const Term& term);  // nothing for 0

}  // namespace pagoda::logic
