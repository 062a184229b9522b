#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// A state for each round of a plan's `for`. Nothing says that it is the right one.
struct LoopGuess {
  Term round;
  StatePtr state;

  StatePtr before(const Term& other_round) const;
};

// From what one round would do alone. None for a loop with `keeping`, or with steps that have no such form.
std::optional<LoopGuess> guess_loop(Context& context, const model::PlanStep& loop, const encode::Frame& frame,
                                    const Term& low);

}  // namespace pagoda::rules
