#pragma once

#include <optional>
#include <string>

#include "tactics/tactic.hpp"

// Chooses how to cut a simplified goal into cases.
namespace pagoda::planner {

struct Step {
  std::string tactic;
  tactics::Arguments arguments;
};

// Which variables are worth a case for each value.
enum class Urge {
  nonlinear,  // those in products and divisions
  ranges,     // those that keep a binder, a power or a gcd from being written out
  indices,    // all those, and those in the arguments of functions
};
std::optional<Step> enumeration(const logic::Goal& goal, Urge urge);

// On the residues of a variable in a product whose remainder by a constant is taken.
std::optional<Step> residue_split(const logic::Goal& goal);

// On the residues of a side of a board, over which a sum that reads no array has a periodic term.
std::optional<Step> period_split(const logic::Goal& goal);

// On the residues of an exponent that is divided, as in repeated squaring.
std::optional<Step> exponent_split(const logic::Goal& goal);

// On a condition inside a product, if there are few.
std::optional<Step> factor_split(const logic::Goal& goal);

// On the condition of a conditional, or on one side of a disjunction.
std::optional<Step> condition_split(const logic::Goal& goal);

// Whether constant bounds seem to leave a closed binder at most `limit` cases.
bool has_few_cases(const logic::Term& binder, size_t limit);

}  // namespace pagoda::planner
