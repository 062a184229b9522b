#pragma once

#include "discover/lemma_search.hpp"
#include "discover/plays/decisions.hpp"

namespace pagoda::discover {

// A `line` that plays these steps from every start to the claim's goal, wherever the claim asks for a play.
Conjecture line_to_goal(const model::Claim& claim, model::Script steps);
// Each rule's steps, under its condition.
model::Script by_cases(const std::vector<Decisions::Rule>& rules,
                       const std::function<model::Script(size_t)>& steps_of);
// Proves such a line, with loops that are fitted to plays in small instances.
bool show_construction(LemmaList& lemmas, const model::Claim& claim);

}  // namespace pagoda::discover
