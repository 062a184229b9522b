#pragma once

#include "discover/guess/quantities.hpp"
#include "discover/guess/vocabulary.hpp"

namespace pagoda::discover {

// Kinds of quantity, from the cheapest to find and plainest to read.
enum class Family { plain, periodic, shaped, tabulated };
inline constexpr Family all_families[] = {Family::plain, Family::periodic, Family::shaped, Family::tabulated};

// The spaces in which to look for invariants and monovariants, the simplest first. Plain: scalars and
// totals. Periodic: colourings, and weights polynomial in the position. Shaped: polynomials, and sums that
// read pairs of cells. Tabulated: a weight for each cell of a fixed board.
std::vector<Basis> bases_of(Quantities& quantities, Family family, const Subterms& subterms);

}  // namespace pagoda::discover
