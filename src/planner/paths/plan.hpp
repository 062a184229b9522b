#pragma once

#include "planner/strategy.hpp"

namespace pagoda::planner::paths {

// A lemma about paths often has a quantified condition that the goal assumes word for word. This proves the
// goal with that struck out, before `simplify` gives it a witness; nothing if there is no such lemma.
std::optional<Outcome> discharge_conditions(const logic::Goal& goal, const Strategy& strategy);

// For a simplified goal that has a path.
Outcome plan(const logic::Goal& goal, const Strategy& strategy);

}  // namespace pagoda::planner::paths
