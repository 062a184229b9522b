#pragma once

#include <memory>

#include "prune/boards/board.hpp"
#include "prune/ground/ground.hpp"

namespace pagoda::prune {

// For a game that ends only for want of a move, and in which each move just takes certain moves away, itself
// among them. The moves that are left are then the whole position. Throws Unsupported for any other game.
std::unique_ptr<Board> clash_board(const Ground& ground, bool uses_symmetry);

}  // namespace pagoda::prune
