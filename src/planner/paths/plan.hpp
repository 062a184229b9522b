#pragma once

#include "planner/strategy.hpp"

namespace pagoda::planner::paths {

// For a simplified goal that has a path.
Outcome plan(const logic::Goal& goal, const Strategy& strategy);

}  // namespace pagoda::planner::paths
