#pragma once

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// Stray points where the condition holds, found by local search. If a claim says that no play leads to such
// states, they show which invariants are worth proving.
std::vector<size_t> sample_goals(Samples& samples, const Term& condition);

// Whether the goals say nothing of most cells of a board, so that changing one seldom matters.
bool ignores_most_cells(Samples& samples, const Term& condition, const std::vector<size_t>& goals);

}  // namespace pagoda::discover
