#pragma once

#include "planner/search.hpp"

namespace pagoda::planner::paths {

// Lists of facts for the tactic `reach`, each enough for one kind of argument, the plainest first.
std::vector<tactics::Arguments> fact_lists(const logic::Goal& goal, const Search& search);
// Only that hops make paths.
tactics::Arguments hop_facts(const logic::Goal& goal);

// The paths and applications, closed or not, whose being true (or false) may help the goal to fail.
logic::Terms atoms_that_may_be(bool truth, const logic::Goal& goal);

}  // namespace pagoda::planner::paths
