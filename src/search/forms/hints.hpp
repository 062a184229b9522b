#pragma once

#include "search/claims/claim_check.hpp"

// Tries a claim's `by` and `keeping` on real plays. A hint that fails gives a note, never a verdict.
namespace pagoda::search {

using Notes = std::vector<evidence::Note>;

// For `terminates` and `finally`: the measure falls on every move.
Notes test_falling_measure(ClaimCheck& check, const StateGraph& graph);
// For `losing iff`, given where its condition holds: the measure falls on every move or, failing that,
// over each move from a lost position and some winning reply.
Notes test_losing_measure(ClaimCheck& check, const StateGraph& graph, const std::vector<bool>& lost);
// For `wins` and `never loses`, on the graph of a strategy or, if there is none, on the graph of all moves.
Notes test_strategy_hints(ClaimCheck& check, const StateGraph& graph);

}  // namespace pagoda::search
