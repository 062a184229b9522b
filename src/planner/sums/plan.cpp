#include "planner/sums/plan.hpp"

namespace pagoda::planner::sums {

Outcome plan(const logic::Goal& goal, const Search& search) { return search.prove_arithmetic(goal); }

}  // namespace pagoda::planner::sums
