#pragma once

#include "sums/family.hpp"
#include "sums/ground.hpp"

namespace pagoda::sums {

// The parts are the regions of a board: sets of cells that no move which may ever be legal joins.
std::unique_ptr<Family> regions_of(const model::InstancePtr& game, GroundRules rules);

// The parts are the coins that show heads, if each move turns one of those over and blindly turns others.
// Null for any other rules.
std::unique_ptr<Family> coins_of(const model::InstancePtr& game, const GroundRules& rules);

}  // namespace pagoda::sums
