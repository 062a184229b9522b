#pragma once

#include "planner/search.hpp"

namespace pagoda::planner::sums {

// Called on a goal with a sum, product, xorsum or power that a quick attempt left open. The goal has been
// through `simplify`: its outer quantifiers are gone where fresh variables can replace them, and its
// conclusion is no conjunction.
Outcome plan(const logic::Goal& goal, const Search& search);

}  // namespace pagoda::planner::sums
