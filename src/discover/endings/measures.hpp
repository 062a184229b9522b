#pragma once

#include "discover/endings/features.hpp"
#include "discover/endings/steps.hpp"
#include "discover/guess/templates.hpp"

// The guesses at why play ends.
namespace pagoda::discover::endings {

// A lexicographic measure that the steps bear out.
struct Offer {
  Terms measure;
  bool needs_lemmas = false;  // it falls only in play
  bool has_floor = true;      // else it has to be bounded in some other way, or take finitely many values
};

// True to end the search. If it adds to the steps, the same kind of measure is fitted again.
using AcceptOffer = std::function<bool(const Offer&)>;

// Offers measures, the likeliest first. It spends about `work` on them, beside what `accept` does.
void search_measures(Quantities& quantities, const Features& features, const Steps& steps, Work work,
                     const AcceptOffer& accept);

// Likewise for `terminates within` and `after exactly`: ints that tell how many moves are left.
void search_counts(Quantities& quantities, const Features& features, const Steps& steps,
                   const model::Claim& claim, const AcceptOffer& accept);

// Conditions that hold at some start, and seem to leave a move that keeps them. Only for a state of scalars.
Terms traps(const Features& features, const Steps& steps);

}  // namespace pagoda::discover::endings
