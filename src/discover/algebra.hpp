#pragma once

#include "algebra/linear.hpp"

namespace pagoda::discover {

using algebra::cheapest_solution, algebra::clear_denominators, algebra::rational_part, algebra::solve_linear;
using algebra::Inequality, algebra::Integers, algebra::Lattice, algebra::Rationals, algebra::Subspace;
using Row = std::vector<algebra::Number>;

}  // namespace pagoda::discover
