#pragma once

#include "rules/context.hpp"

// What claims say of one state or one move. The same formulas serve as conclusions and as lemmas.
namespace pagoda::rules {

using model::is_about_moves, model::is_about_states;

// For those forms and `finally`. A claim about moves speaks of the situation's last one.
Encoded statement(Context& context, const model::Claim& claim, const Situation& situation);

// What a proved claim tells, wherever its scope holds. True if it tells nothing.
Term known_of_start(Context& context, const model::Claim& lemma, const Situation& at_start);
Term known_of_state(Context& context, const model::Claim& lemma, const Situation& reached);
Term known_of_move(Context& context, const model::Claim& lemma, const Situation& after_move);

// Requires the expression to have a value in every reachable state.
void require_defined(Context& context, const model::ExprPtr& expr, Role role);
// Its value, once that is required, with what helps of the fact that it has one.
Encoded value_of(Context& context, const model::ExprPtr& expr, const encode::Frame& frame);

// Requires that no instance or start within the claim's scope faults.
void require_faultless_starts(Context& context);
// Requires the claim's `from` to have a value, and keeps only the starts where it holds.
void restrict_to_from(Context& context, const Term& also = logic::boolean(true));

}  // namespace pagoda::rules
