#pragma once

#include "rules/context.hpp"

// One function for each rule. Each throws Unsupported if its hints or arguments do not fit.
namespace pagoda::rules {

void well_formed_rule(Context& context);
void initially_rule(Context& context);
void induction_rule(Context& context);
void lemma_rule(Context& context);
void step_rule(Context& context);
void descent_rule(Context& context);
void kernel_rule(Context& context);
void grundy_rule(Context& context);
void strategy_rule(Context& context);
void lookahead_rule(Context& context);
void stealing_rule(Context& context);
void known_result_rule(Context& context);
void isomorphism_rule(Context& context);
void line_rule(Context& context);
void approach_rule(Context& context);

// These prove the claim's opposite, in the one instance that their arguments name.
void counterexample_rule(Context& context);
void endless_rule(Context& context);
void contrary_result_rule(Context& context);
void unreachable_rule(Context& context);

// Requires `claim`, an `always`, `never` or `finally`, to hold in every reachable state, by induction over
// as many moves as the argument `depth` says. At depth 0 it follows from the lemmas and domains alone.
void require_always(Context& context, const model::Claim& claim, const Term& when = logic::boolean(true));

}  // namespace pagoda::rules
