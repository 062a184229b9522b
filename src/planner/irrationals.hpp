#pragma once

#include <functional>

#include "logic/polynomial.hpp"
#include "planner/search.hpp"

// Ints that are multiplied by a quadratic irrational r, as in floor(n * r).
namespace pagoda::planner {

// irrationals.cpp: for a ground goal whose floors have names. It gives up at once unless the goal has just
// one algebraic constant, which is quadratic and multiplies an int.
Outcome prove_in_quadratic_field(const logic::Goal& goal, const Search& search);

// directions.cpp: the int combinations of int unknowns that stay bounded while all the forms stay above some
// constants. The forms are linear over Q(r); each positive factor that matters is a mix of the multipliers.
logic::Terms bounded_directions(const logic::Terms& forms, const logic::Term& root,
                                const logic::Terms& multipliers, const Search& search);
// The form without its constant, rational or not.
logic::Polynomial varying_part(const logic::Term& form);

// crossings.cpp: for a goal in which a quantified int is multiplied by an algebraic constant.
Outcome prove_by_crossings(const logic::Goal& goal, const Search& search);
bool scales_bound_variable(const logic::Term& term);

}  // namespace pagoda::planner
