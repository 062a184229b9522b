#pragma once

#include "prune/ground/spots.hpp"

namespace pagoda::prune {

// Whether the condition surely depends on nothing but which stones the player has, and stays true as it gets
// more. The spots must be free.
bool grows_with_stones(native::Id condition, size_t player, const Spots& spots);

}  // namespace pagoda::prune
