#pragma once

#include <optional>

#include "planner/strategy.hpp"

namespace pagoda::planner {

// Shows that some terms of a simplified goal equal simpler ones, and proves the goal with those in their
// place. Gives nothing if there are no such terms.
std::optional<Outcome> prove_with_synonyms(const logic::Goal& goal, const Strategy& strategy);

}  // namespace pagoda::planner
