#pragma once

#include "planner/induction/recursions.hpp"
#include "planner/search.hpp"

namespace pagoda::planner::induction {

// How far a proof looks beyond the goal's own terms.
struct Reach {
  int depth = 1;             // of unfolding
  size_t novelty = 0;        // see Matcher::instances
  int rounds = 1;            // of matching
  bool only_linear = false;  // of the lemmas
  bool keeps_quantifiers = false;
};

// Takes instances of the goal's lemmas and of its defs' equations, drops those quantifiers, and proves the
// rest.
Outcome prove_by_unfolding(const Goal& goal, const Reach& reach, const Search& search);

// leaves.cpp: for what that leaves. Most such goals are false, for want of the right instances, and this
// finds that out sooner than Search::prove does.
Outcome prove_unfolded(const Goal& goal, const Reach& reach, const Search& search);

// Goes on without the hypotheses that `is_idle` accepts.
Outcome without(const Goal& goal, const std::function<bool(const Term&)>& is_idle, const Search& search,
                const std::function<Outcome(const Goal&)>& next);

}  // namespace pagoda::planner::induction
