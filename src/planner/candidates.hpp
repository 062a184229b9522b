#pragma once

#include <map>

#include "logic/term.hpp"

// Terms worth trying for a quantified variable. They may read the quantifier's other variables.
namespace pagoda::planner {

using Applications = std::map<logic::Function, logic::Terms>;

// Those that give a function in the formula an argument that it has in `known`.
logic::Terms matching_values(const logic::Term& variable, const logic::Term& formula,
                             const Applications& known);

// Those at which a comparison in the formula changes its truth.
logic::Terms critical_values(const logic::Term& variable, const logic::Term& formula);

}  // namespace pagoda::planner
