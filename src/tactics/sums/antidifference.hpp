#pragma once

#include <map>

#include "logic/polynomial.hpp"
#include "tactics/sums/series.hpp"

namespace pagoda::tactics::sums {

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

// The coefficients of a polynomial q with ratio * q(y + 1) - q(y) = p(y). That equation is the induction
// step for the partial sums. `ratio` is the constant 1, or is not equal to 1.
std::vector<logic::Polynomial> antidifference(const std::vector<logic::Polynomial>& p, const Term& ratio);

}  // namespace pagoda::tactics::sums
