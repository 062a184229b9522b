#pragma once

#include "discover/guess/bases.hpp"

namespace pagoda::discover {

// Pagoda functions, by linear programming: weights that no sampled move raises, under which the goals weigh
// more than the start.
Guesses separating_weights(const Samples& samples, const Basis& basis, const std::vector<size_t>& goals);

// Those of the terms that sampled moves change, but only in one direction.
Guesses monotone_terms(Quantities& quantities, const Terms& terms, int cost);

// Weights that shrink by a constant ratio with the distance from a cell that `goal` reads, or along a
// direction. Each ratio is the least at which no move gains weight.
Guesses geometric_weights(Quantities& quantities, const Term& goal);

}  // namespace pagoda::discover
