#pragma once

#include "discover/games/table.hpp"

namespace pagoda::discover {

// Whether the table is of two heaps alone, and large enough to show sectors.
bool is_plane(const Table& table);

// Far from the origin, a game on two heaps mostly falls into sectors that each repeat on a lattice. Between
// two sectors, and along the axes, runs a seam that repeats in its own direction. This finds them from the
// table's outer rim, so the condition may be wrong near the origin. Null if there are none.
Term fit_sectors(const Table& table);

}  // namespace pagoda::discover
