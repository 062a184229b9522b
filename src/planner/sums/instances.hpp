#pragma once

#include <map>
#include <set>

#include "planner/sums/chain.hpp"

namespace pagoda::planner::sums {

// A variable whose name starts so only stands for a value that is to be read from a model.
inline const std::string name_stem = "?value";

using Instances = std::map<Term, std::set<Point>>;

// Gives each quantifier its instances at the cells that the goal or the seeds read, with no model to guide
// it.
Instances add_instances(Chain& chain, const Terms& seeds);

}  // namespace pagoda::planner::sums
