#pragma once

#include "planner/sums/chain.hpp"

// Equations that let a fold give way to a simpler term, before the general procedure sees it.
namespace pagoda::planner::sums {

// A lemma takes the place of the conclusion, so this makes its denial a hypothesis too.
void deny_conclusion(Chain& chain);
// Adds `lemma`, which follows from the hypotheses that `is_needed` accepts and from what `explain` adds.
bool add_explained(Chain& chain, const Term& lemma, const std::function<bool(const Term&)>& is_needed,
                   const std::function<void(Chain&)>& explain);
// Names a point at which the terms of two folds of one kind differ, if they do. `b` may also be 0 or 1.
void compare_folds(Chain& chain, const Term& a, const Term& b);
bool has_no_fold(const Term& formula);
// The ints between the closest two of these bounds, if they are few.
std::optional<Terms> few_places(const Terms& lows, const Terms& highs);
// The closed bounded folds that read an array.
Terms folds_of_state(const Terms& formulas);

// Each of these gives whether it has changed the goal.

// known_cells.cpp: where the goal says what all cells of an array are, the folds read those values.
bool fill_in_cells(Chain& chain);
// equal_bags.cpp: a fold over a bag becomes one over an equal bag.
bool exchange_bags(Chain& chain);
// splices.cpp: a fold over a row that was cut and joined becomes one over the places of the old row.
bool undo_splices(Chain& chain);

}  // namespace pagoda::planner::sums
