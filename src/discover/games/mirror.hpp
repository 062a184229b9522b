#pragma once

#include "discover/games/symmetry.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// The rules of a strategy that answers each move with its mirror image, after an opening that makes the board
// symmetric if the player goes first. None unless it wins the sampled plays of small instances.
std::optional<std::string> mirror_strategy(Samples& samples, const Symmetry& symmetry,
                                           const model::Claim& claim);

}  // namespace pagoda::discover
