#pragma once

#include "tactics/tactic.hpp"

// The tactics for sums, products, xorsums and powers. docs/sums.md says why each is sound.
// WITNESS is a count and then that many fresh variables; a POINT is a term for each variable of a fold.
namespace pagoda::tactics::sums {

// [lines]: takes the terms at single points, and with 1 those on lines, out of every sum and xorsum.
Goals sum_updates(const logic::Goal& goal, const Arguments& arguments);
// [bound, 1 or -1]: takes out the few terms by which a fold's range passes an upper or a lower bound.
Goals fold_trim(const logic::Goal& goal, const Arguments& arguments);

// [WITNESS, combination of sums, modulus or 0, POINT...]: what the points leave over shows in a term.
Goals sum_witness(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, WITNESS, product]: a term that shows its size, and one that shows its sign.
Goals product_witness(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, xorsum]: a term that has its highest bit.
Goals xorsum_witness(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, fold, fold, modulus or 0]: products or xorsums that differ have terms that differ.
Goals fold_compare(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, fold, count, fold..., POINT...]: the comparison test.
Goals fold_converges(const logic::Goal& goal, const Arguments& arguments);

// [fold, POINT...]: the fold is its terms at the points, and the fold of the others.
Goals fold_peel(const logic::Goal& goal, const Arguments& arguments);
// [fold, then for each part: a lambda that selects it, a count, that many lambdas for its new coordinates,
// and lambdas for the old ones].
Goals fold_rearrange(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, any fold of the kind, twice lambdas for the slots and the items of a bag, lambda for an item's
// term]: equal bags have equal folds.
Goals fold_same_items(const logic::Goal& goal, const Arguments& arguments);
// [sum of sums]: it is one sum over all their variables.
Goals sum_flatten(const logic::Goal& goal, const Arguments& arguments);
// [sum, k]: its variable number k is summed in closed form, which leaves a sum over the others.
Goals sum_out(const logic::Goal& goal, const Arguments& arguments);

// [WITNESS, lambda, low, high]: from low to high, the condition turns false somewhere or never does.
Goals first_change(const logic::Goal& goal, const Arguments& arguments);
// [name, lambda for a set of ints, lambda for a map]: a function that undoes the map on that set.
Goals choose_inverse(const logic::Goal& goal, const Arguments& arguments);

// [WITNESS, sum]: names the sum by the witness, and gives its value. A premise, if any, is the first goal.
Goals sum_closed_form(const logic::Goal& goal, const Arguments& arguments);
// [WITNESS, fold, low, high, lambda]: induction on the upper bound, with the lambda for the partial folds.
Goals fold_induction(const logic::Goal& goal, const Arguments& arguments);

// []: writes powers of -1 as conditionals, and adds the signs and the order of the others.
Goals power_order(const logic::Goal& goal, const Arguments& arguments);
// [power, first, last, products]: relates the powers whose exponents are first to last above its own.
Goals power_steps(const logic::Goal& goal, const Arguments& arguments);
// [power, power]: exponents add.
Goals power_product(const logic::Goal& goal, const Arguments& arguments);
// [power of a constant int, modulus]: its residues repeat.
Goals power_residues(const logic::Goal& goal, const Arguments& arguments);

}  // namespace pagoda::tactics::sums
