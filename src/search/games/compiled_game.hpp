#pragma once

#include "search/claims/claim_check.hpp"

namespace pagoda::search {

std::optional<model::Outcome> outcome_of(native::Worth worth);

using CompiledJudge = InstanceResult (*)(ClaimCheck&, native::Solved&, const Covered&);

// Decides a claim about a game's values with the engine that suits its size. Generated code solves a game
// whole or not at all. `prepare` completes its request, or returns false if it could tell less than the
// interpreter might.
InstanceResult decide_game(ClaimCheck& check, InstanceResult (*interpreted)(ClaimCheck&),
                           const std::function<bool(native::Request&)>& prepare, CompiledJudge judge);

}  // namespace pagoda::search
