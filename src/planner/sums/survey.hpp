#pragma once

#include "planner/sums/chain.hpp"

// What a goal suggests: which sums to compare, and at which points to look at them.
namespace pagoda::planner::sums {

// Variables that no goal has.
Terms stand_ins(const std::vector<Sort>& sorts, const std::string& stem = "?");
// A fold opened on variables that no goal has.
logic::Opened inside(const Term& fold);
// The array reads in a fold that depend on its variables.
Terms reads_of(const logic::Opened& opened);
bool reads_state(const Term& fold);
Terms closed_binders(const Terms& formulas);  // but for paths
// The comparisons and flags that read an array and have no quantifier.
Terms atoms_of(const Terms& formulas);

// A combination of sums whose terms may have one sign or, with a modulus, be multiples of it.
struct Comparison {
  Term total;
  Term modulus;

  friend bool operator==(const Comparison&, const Comparison&) = default;
};

// The combinations of two or more sums in the goal's comparisons.
std::vector<Comparison> stated_combinations(const Terms& formulas);

// The point at which all the equations hold, if they fix one.
std::optional<Point> solution(Terms equations, const Terms& variables);
// The variables, with values for as many as it takes to make each subscript its target. A subscript whose
// target is absent is skipped. Round a circle, it takes the solution on the first turn.
Point matched(const Terms& variables, Terms subscripts, const Terms& targets);
bool is_fixed(const Point& point, const Terms& variables);
// Where the ranges of the folds, or of the cases in them, nearly agree.
std::vector<Point> margin_points(const Terms& folds);
// Where the folds read a cell that the goal names, where their ranges differ, and where an equation holds.
std::vector<Point> named_points(const Terms& folds, const Terms& formulas);
// A point in the reach of each hypothesis that speaks of an unbounded region, away from `near`.
std::vector<Point> distant_points(const Term& fold, const Terms& formulas, const std::vector<Point>& near);

// The ways to fill all arrays with values that the goal mentions, such as all true or all at their bound.
std::vector<std::function<Term(const Term&)>> fillings(const Term& total, const Terms& formulas);

// Each of these adds to a chain the tactics of one kind that its goal suggests.

// Takes the cells that were written, and the odd ends of ranges, out of the folds, and gives those that read
// no array their values.
void normalise(Chain& chain);
// Gives one end to the ranges that end close to each other.
void trim_ranges(Chain& chain);
// Gives their values to the folds that read no array.
void evaluate_folds(Chain& chain);
// Shows that folds have values from the ones known to have them.
void show_convergence(Chain& chain);

// Takes the same points out of all products, and compares what is left.
void peel_products(Chain& chain, const Terms& context, bool with_signs);
void witness_products_and_xorsums(Chain& chain);
// Gives the witness.
Point witness_sums(Chain& chain, const Comparison& comparison, const std::vector<Point>& points = {});

// Cuts each fold that is joined from several pieces of arrays, and numbers each piece by the cells that it
// reads.
void realign_sums(Chain& chain);
// Makes sums of sums flat, and then sums over any variable that is in no subscript.
void flatten_sums(Chain& chain);

// Takes a case that plainly fails, such as "the range is empty", out of each hypothesis that has quantifiers.
void close_false_cases(Chain& chain);
// Multiplies out the terms of each sum, and takes the factors that do not vary out of it.
void take_out_factors(Chain& chain);

// Only the laws that are equations.
void equate_powers(Chain& chain);
// `reach` is how far apart two exponents may be and still be related exactly.
void relate_powers(Chain& chain, long reach);

}  // namespace pagoda::planner::sums
