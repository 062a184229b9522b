#pragma once

#include "planner/sums/columns.hpp"

// What a goal suggests about whole rows, beyond their sums.
namespace pagoda::planner::sums {

// A condition on a place, and a range in which it may matter where that changes.
struct Change {
  logic::Lambda holds;
  Term low;
  Term high;
  size_t width = 1;  // how many cells it reads; 0 for a sum's term that is a row itself
};
// For the arrays that some binder reads at two neighbouring places.
std::vector<Change> changes_of(const Terms& formulas);

// The least and the greatest of what the goal compares at two places, where it says "for each there is one".
Terms extremes_of(const Terms& formulas);

// The maps that the goal compares at two places, or reads other arrays through. Each gets an inverse.
std::vector<Pigeonholes> choose_inverses(Chain& chain);

}  // namespace pagoda::planner::sums
