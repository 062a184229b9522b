#pragma once

#include <map>

#include "logic/polynomial.hpp"
#include "tactics/sums/series.hpp"

namespace pagoda::tactics::sums {

// progressions.cpp

// `slope * variable + offset`, with a nonzero constant slope.
struct Affine {
  mpz_class slope;
  Term offset;
};
std::optional<Affine> affine_in(const Term& variable, const Term& term);

// p(y) * powers(y), where each step of y multiplies the powers by `ratio`.
struct Progression {
  Terms powers;
  Term ratio;
  std::vector<logic::Polynomial> coefficients;  // of p, from the constant term up; they do not read y
};

// Writes `term` as a sum of progressions in `variable`, or throws Unsupported.
std::vector<Progression> progressions_of(const Term& variable, const Term& term);

// closed_form.cpp

// The sum of each polynomial where its guard holds.
using Pieces = std::map<Term, logic::Polynomial>;

struct ClosedForm {
  Pieces value;
  Term premise;  // implies that the sum converges absolutely, and to `value`

  Term term() const;  // `value`, an int if its coefficients are
};

// For a sum over ints of polynomials and powers, under linear comparisons and constant moduli.
// Throws Unsupported on any other.
ClosedForm closed_form(const Term& sum);

}  // namespace pagoda::tactics::sums
