#pragma once

#include "planner/sums/survey.hpp"

// Each of these adds to a chain the tactics of one kind that its goal suggests.
namespace pagoda::planner::sums {

// Gives one end to the ranges that end close to each other.
void trim_ranges(Chain& chain);
// Gives their values to the folds that read no array.
void evaluate_folds(Chain& chain);
// Shows that folds have values from the ones known to have them.
void show_convergence(Chain& chain);
// Instantiates the hypotheses that have a fold or a power under their quantifier.
void instantiate_hypotheses(Chain& chain);

// Takes the same points out of all products, and compares what is left.
void peel_products(Chain& chain, const Terms& context, bool with_signs);
void witness_products_and_xorsums(Chain& chain);
// Gives the witness.
Point witness_sums(Chain& chain, const Comparison& comparison, const std::vector<Point>& points = {});

// Numbers the terms of each sum that reads moved cells anew, so that it reads the cell of its own index.
// Gives what each such sum now equals.
logic::Substitution realign_sums(Chain& chain);
// The same for sums of sums, which become flat.
logic::Substitution flatten_sums(Chain& chain);

// `reach` is how far apart two exponents may be and still be related exactly.
void relate_powers(Chain& chain, long reach);

}  // namespace pagoda::planner::sums
