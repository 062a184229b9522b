#pragma once

#include <functional>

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

// The same, for inequalities too many to list: `violated` gives one that x fails, if there is one.
using Separator = std::function<std::optional<Inequality>(const Rationals& x)>;
std::optional<Rationals> cheapest_separated(const Separator& violated, const Rationals& costs,
                                            const mpq_class& budget, const Deadline& deadline);

}  // namespace pagoda::algebra
