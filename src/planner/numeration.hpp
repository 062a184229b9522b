#pragma once

#include "planner/cases.hpp"
#include "planner/strategy.hpp"

// Strategies for goals about digits, exponents and divisors. Each gives up at once on other goals.
namespace pagoda::planner {

// numeration.cpp: a step that only tidies the goal for the others.
std::optional<Step> numeration_step(const logic::Goal& goal, const Search& search);
// numeration.cpp: powers of two by the automaton, or any powers by the next.
Outcome prove_by_digits(const logic::Goal& goal, const Strategy& strategy);
// logarithms.cpp: quantified exponents, in any base.
Outcome prove_by_logarithms(const logic::Goal& goal, const Strategy& strategy);
// scales.cpp: powers of constants times unknowns, in a goal with no quantifier.
Outcome prove_by_scaling(const logic::Goal& goal, const Search& search);
// divisibility.cpp: gcds, and remainders of products by unknowns.
Outcome prove_by_divisibility(const logic::Goal& goal, const Strategy& strategy);
// congruences.cpp: remainders by unknowns, in a goal with no binder, power or gcd.
Outcome prove_by_congruences(const logic::Goal& goal, const Search& search);
// congruences.cpp: the same for any goal, if lemmas speak of its remainders or the moduli are powers.
Outcome prove_at_remainders(const logic::Goal& goal, const Strategy& strategy);

// An int power whose exponent reads a bound variable, and whose base does not.
bool has_bound_exponent(const logic::Term& term);

}  // namespace pagoda::planner
