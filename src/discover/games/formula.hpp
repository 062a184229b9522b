#pragma once

#include "discover/games/table.hpp"

namespace pagoda::discover {

// A short condition that agrees with every row of the table; null if only a long one would.
//
// It is one pattern (a comparison, or a set of residues in one or two coordinates), or a pattern for each of
// a few regions, with perhaps some exceptions near the origin. The search takes about `bytes`.
Term fit_formula(Table table, size_t bytes);

}  // namespace pagoda::discover
