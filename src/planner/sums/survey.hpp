#pragma once

#include "planner/sums/chain.hpp"

// What a goal suggests: which sums to compare, and at which points to look at them.
namespace pagoda::planner::sums {

// A fold opened on variables that no goal has.
logic::Opened inside(const Term& fold);
// The array reads in a fold that depend on its variables.
Terms reads_of(const logic::Opened& opened);
bool reads_state(const Term& fold);

// A combination of sums whose terms may have one sign or, with a modulus, be multiples of it.
struct Comparison {
  Term total;
  Term modulus;

  friend bool operator==(const Comparison&, const Comparison&) = default;
};

// One for each sum, and each modulus that it is taken by.
std::vector<Comparison> single_sums(const Terms& formulas);
// The combinations of two or more sums in the goal's comparisons.
std::vector<Comparison> stated_combinations(const Terms& formulas);
// The differences between what different comparisons speak of.
std::vector<Comparison> differences(const Terms& formulas);

// The point at which all the equations hold, if they fix one.
std::optional<Point> solution(Terms equations, const Terms& variables);
// Where the folds read a cell that the goal names, where their ranges differ, and where an equation holds.
std::vector<Point> named_points(const Terms& folds, const Terms& formulas);
// A point in the reach of each hypothesis that speaks of an unbounded region, away from `near`.
std::vector<Point> distant_points(const Term& fold, const logic::Goal& goal, const std::vector<Point>& near);

// The ways to fill all arrays with values that the goal mentions, such as all true or all at their bound.
std::vector<std::function<Term(const Term&)>> fillings(const Term& total, const Terms& formulas);

// Each of these adds to a chain the tactics of one kind that its goal suggests.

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
