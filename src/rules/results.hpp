#pragma once

#include "rules/context.hpp"

// Who wins a position, as far as the lemmas tell.
namespace pagoda::rules {

// What one player is to achieve.
struct Aim {
  size_t player = 0;
  bool must_win = true;  // otherwise a draw or endless play will do

  Term met_by(const encode::Ending& ending, const encode::State& state) const;
};

// By the lemmas, the player can achieve the aim from here.
Term known_to_achieve(Context& context, const Situation& situation, const Aim& aim);
// By the lemmas, the claim is false here. A claim about starts needs a situation that is one.
Term known_to_fail(Context& context, const Situation& situation);

// Requires the Q of `wins iff Q` to have a value, and gives it; true for any other claim.
Term require_winning_condition(Context& context);

}  // namespace pagoda::rules
