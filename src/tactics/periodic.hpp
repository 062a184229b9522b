#pragma once

#include <optional>

#include "logic/model.hpp"
#include "tactics/tactic.hpp"

// Decides formulas in a few ints that are linear but for `//` and `%` by constants, and have no quantifier.
namespace pagoda::tactics {

bool is_periodic(const logic::Term& formula);
// Values that make the formula true; none if there are none. Throws Unsupported if it cannot tell.
std::optional<logic::Model> periodic_model(const logic::Term& formula);

Goals decide_periodic(const logic::Goal& goal, const Arguments& arguments);

}  // namespace pagoda::tactics
