#pragma once

#include "algebra/number.hpp"
#include "support/deadline.hpp"

namespace pagoda::algebra {

// row · x >= bound
struct Inequality {
  Rationals row;
  mpq_class bound;
};

// The x of any signs that meets the inequalities at the least sum of costs[i] * |x[i]|, where the costs
// are positive. None if there is no such x that costs at most `budget`.
std::optional<Rationals> cheapest_solution(const std::vector<Inequality>& inequalities,
                                           const Rationals& costs, const mpq_class& budget,
                                           const Deadline& deadline);

}  // namespace pagoda::algebra
