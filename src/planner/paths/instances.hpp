#pragma once

#include "planner/search.hpp"

namespace pagoda::planner::paths {

// Gives the facts to the tactic `reach`, and looks for the instances that close what it leaves.
// For a linear goal with no sum.
Outcome prove_with_facts(const logic::Goal& goal, const tactics::Arguments& facts, const Search& search);

}  // namespace pagoda::planner::paths
