#pragma once

#include "discover/lemma_search.hpp"

// Who wins a two-player game, and how.
namespace pagoda::discover {

// Fits a formula to the solved positions and proves `losing iff` for it. `on_guess` is told of each formula
// that could not be proved for the whole game, and may end the search.
bool show_losing_positions(LemmaSearch& search, const std::function<bool(const Term&)>& on_guess = {});

// Finds the measure, and the lemmas, that a `losing iff` or `grundy` claim needs.
evidence::Finding pursue_positions(LemmaSearch& search, const Conjecture& target);
// Finds a mirror strategy for a `wins` or `never loses` claim, with its invariant.
evidence::Finding pursue_mirror(LemmaSearch& search, Conjecture target);
// Finds what the strategy that the claim names keeps true, and a measure that falls in each round.
evidence::Finding pursue_strategy(LemmaSearch& search, const Conjecture& target);

}  // namespace pagoda::discover
