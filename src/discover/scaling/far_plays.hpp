#pragma once

#include "discover/sampling/samples.hpp"
#include "discover/scaling/general.hpp"
#include "search/searcher.hpp"

// Plays that are far too long for a search to find. The interpreter replays each.
namespace pagoda::discover {

// Refutes a claim about the ends of plays by a few random ones.
evidence::Finding refute_by_any_play(const evidence::Question& question, search::Searcher& searcher,
                                     Work most, const Limits& limits);

// Fits a routine to the small sizes and plays it at the sizes posed: to a state that refutes the claim, or to
// the goal of a `reachable` claim that has one instance.
evidence::Finding decide_by_routine(const evidence::Question& question, const Generalisation& general,
                                    search::Searcher& searcher, const Limits& limits);

}  // namespace pagoda::discover
