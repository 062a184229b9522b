#pragma once

#include "discover/guess/quantities.hpp"
#include "discover/guess/terms.hpp"

namespace pagoda::discover {

// Kinds of quantity, from the cheapest to find and plainest to read.
enum class Tier { plain, periodic, shaped, tabulated };
inline constexpr Tier all_tiers[] = {Tier::plain, Tier::periodic, Tier::shaped, Tier::tabulated};

// The families in which to look for invariants and monovariants, the simplest first. Plain: scalars and
// totals. Periodic: colourings, and weights polynomial in the position. Shaped: polynomials, and sums that
// read pairs of cells. Tabulated: a weight for each cell of a fixed board.
std::vector<Basis> bases_of(Quantities& quantities, Tier tier, const Mentions& mentions);

Basis operator+(Basis first, const Basis& second);

}  // namespace pagoda::discover
