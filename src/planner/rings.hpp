#pragma once

#include <optional>

#include "planner/strategy.hpp"

namespace pagoda::planner {

// For a goal with a sum over neighbours round a circle, after a move. It takes cases on where the places that
// the goal names, such as (i + 2) % n, pass the end, until none is a remainder. None if there is no such
// place.
std::optional<Outcome> prove_off_the_ring(const logic::Goal& goal, const Strategy& strategy);

}  // namespace pagoda::planner
