#pragma once

#include <set>

#include "tile/colouring.hpp"

// Guesses weights for classes of cells, by linear algebra.
namespace pagoda::tile {

// How many cells of each class are under each placement, and on the whole board.
struct Census {
  std::set<Weights> placements;
  Weights board;
};

int64_t weigh(const Weights& counts, const Weights& weights);

// Weights under which each placement covers 0, or 0 modulo some number, and the board does not. They
// exist just when the board is no sum of placements with integer factors, negative ones allowed.
std::optional<Weights> lattice_weights(const Census& census);

// Weights under which each placement covers at least 0, and the board less. They exist just when the board
// is no sum of placements with fractional factors >= 0. It gives up after a fixed amount of work.
std::optional<Weights> farkas_weights(const Census& census);

}  // namespace pagoda::tile
