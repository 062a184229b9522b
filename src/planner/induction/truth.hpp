#pragma once

#include "logic/model.hpp"
#include "planner/induction/recursions.hpp"

namespace pagoda::planner::induction {

// Whether the formulas all hold in the model once each def has its true values, and not those that a solver
// made up. None if that takes too many calls, or some under a binder.
std::optional<bool> truly_hold(const Terms& formulas, const logic::Model& model,
                               const Recursions& recursions);

}  // namespace pagoda::planner::induction
