#pragma once

#include <map>

#include "logic/polynomial.hpp"
#include "tactics/sums/series.hpp"

namespace pagoda::tactics::sums {

// The sum of each polynomial where its guard holds.
using Pieces = std::map<Term, logic::Polynomial>;

struct ClosedForm {
  Pieces value;
  Term premise;  // implies that the sum converges absolutely, and to `value`
};

// For a sum over ints of polynomials and powers, under linear comparisons and constant moduli.
// Throws Unsupported on any other.
ClosedForm closed_form(const Term& sum);

}  // namespace pagoda::tactics::sums
