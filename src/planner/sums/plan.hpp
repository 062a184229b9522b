#pragma once

#include "planner/strategy.hpp"
#include "planner/sums/chain.hpp"

namespace pagoda::planner::sums {

// Called on a goal with a sum, product, xorsum or power that a quick attempt left open. The goal has been
// through `simplify`: its outer quantifiers are gone where fresh variables can replace them, and its
// conclusion is no conjunction.
Outcome plan(const logic::Goal& goal, const Search& search);
Outcome plan_without_induction(const logic::Goal& goal, const Search& search);

// term_by_term.cpp
Outcome prove_by_sign(const logic::Goal& goal, const Search& search);
Outcome prove_term_by_term(Chain chain);  // for a goal in normal form
Outcome prove_factor_by_factor(const logic::Goal& goal, const Search& search);

// levels.cpp: for a goal in normal form.
Outcome prove_by_levels(Chain chain);

// saturate.cpp: also for a goal with no sums, whose quantifiers speak of whole rows.
Outcome saturate(const logic::Goal& goal, const Search& search);

// linear_part.cpp: a proof from the formulas that speak of no sum of products.
Outcome prove_linear_part(const logic::Goal& goal, const Search& search);

// plain_boards.cpp
Outcome fails_on_plain_board(const logic::Goal& goal, const Search& search);

// sizes.cpp
enum class Means { trials, all };
Outcome fails_when_small(const logic::Goal& goal, const Search& search, Means means = Means::all);
// Nothing unless the goal leaves a collection just a few sizes, as where play has ended for want of items.
std::optional<Outcome> prove_for_few_items(const logic::Goal& goal, const Strategy& strategy);
Outcome prove_by_size(const logic::Goal& goal, const Search& search);

// Whether the conclusion is "for some d, all cells beyond d ...", and a proof with a d that is far out.
bool asks_for_horizon(const logic::Goal& goal);
Outcome push_horizon(const logic::Goal& goal, const Search& search);

}  // namespace pagoda::planner::sums
