#pragma once

#include "discover/guess/bases.hpp"

// Conditions that hold in every sampled state.
namespace pagoda::discover {

// Bounds, few values and residues of terms, and of their sums and differences; equations among them.
Guesses bounds_and_residues(Quantities& quantities, const Terms& terms);
// Either-or statements about the spec's own conditions and the ends of domains.
Guesses clauses(const Samples& samples, const Subterms& subterms);
// What holds for every cell of an array, or for every pair.
Guesses cell_conditions(const Samples& samples);
// Equations that hold just where no move is left.
Guesses ending_conditions(Quantities& quantities, const Terms& terms);

// `quantity == E`, where E is a polynomial in the parameters on each class of their residues and the
// equation holds at every sampled start. Null if there is none.
Term starting_value(Quantities& quantities, const Term& quantity);

}  // namespace pagoda::discover
