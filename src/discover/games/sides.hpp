#pragma once

#include "discover/sampling/samples.hpp"

// What a `wins` or `never loses` claim asks of its player, in the sampled instances.
namespace pagoda::discover {

struct Position {
  model::Interpreter* rules = nullptr;
  model::State state;
};

// A few starts that the claim's `for` and `from` allow, the smallest instances first.
std::vector<Position> starts_of(Samples& samples, const model::Claim& claim);

// Whether a game that is over, by a rule or for want of a move, ends as the claim's player wants.
bool ends_well(model::Interpreter& rules, const model::State& state, const model::Claim& claim);

// The claim, for just the starts where the condition holds too.
model::Claim narrowed(const model::Spec& spec, model::Claim claim, const Term& condition);
// What each player must achieve for `drawn` or `wins iff`, as claims that have no `iff`.
std::vector<model::Claim> sides_of(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::discover
