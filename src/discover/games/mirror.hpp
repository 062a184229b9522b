#pragma once

#include "discover/games/symmetry.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A strategy that answers each move with its mirror image, after an opening that makes the board
// symmetric if the player goes first. None unless it wins the sampled plays of small instances.
std::optional<model::Strategy> mirror_strategy(Samples& samples, const Term& symmetry,
                                               const model::Claim& claim);

}  // namespace pagoda::discover
