#pragma once

#include <functional>

#include "discover/guess/bases.hpp"

namespace pagoda::discover {

// A lexicographic measure, and whether it also falls on moves from stray states.
struct Measure {
  Terms components;
  bool needs_lemmas = false;
};

// Offers measures that fall on each of the steps and are never negative, the simplest first, until one is
// accepted. `stray_steps` are steps that an induction must cover unless some lemma rules them out.
bool offer_measures(Quantities& quantities, const Subterms& subterms, const std::vector<Edge>& steps,
                    const std::vector<Edge>& stray_steps, const std::function<bool(const Measure&)>& accept);

}  // namespace pagoda::discover
