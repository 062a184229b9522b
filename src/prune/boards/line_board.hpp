#pragma once

#include <memory>

#include "prune/ground/spots.hpp"

namespace pagoda::prune {

// For a game of placing stones that is won by filling a line. Throws Unsupported for any other.
std::unique_ptr<Board> line_board(const Spots& spots, bool uses_symmetry);

}  // namespace pagoda::prune
