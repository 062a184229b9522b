#pragma once

#include "discover/cells.hpp"

// Terms that look ahead, for a player to keep.
namespace pagoda::discover {

// What the players would gain by taking the cells of a row in turn: of all of it, or between two pointers.
Terms alternating_sums(const model::Spec& spec);
// That the pointers of such a sum are within the row.
Term stays_in_row(const model::Spec& spec, const Term& sum);

// The claim's `for`, said of what is left of each parameter in the middle of the game. If the player moves
// first, that must hold after each move of the opponent's.
Terms scopes_in_play(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::discover
