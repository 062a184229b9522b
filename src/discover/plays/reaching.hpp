#pragma once

#include "discover/lemma_search.hpp"

namespace pagoda::discover {

// Looks for a distance, a strategy or a construction that proves a `reachable` claim, and for lemmas that
// refute it.
evidence::Finding decide_reachable(LemmaSearch& search, const Conjecture& target, search::Searcher& searcher);

}  // namespace pagoda::discover
