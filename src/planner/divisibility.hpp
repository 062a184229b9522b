#pragma once

#include <optional>

#include "planner/search.hpp"

// What the strategies for divisors and for congruences share.
namespace pagoda::planner {

bool is_int_division(const logic::Term& term);

// t == d * whole, which the facts make linear wherever the equations hold.
struct Multiple {
  logic::Term whole;
  logic::Terms facts;
};
// Each of `equations` is taken to be 0.
std::optional<Multiple> as_multiple(const logic::Term& t, const logic::Term& d,
                                    const logic::Terms& equations);

// Facts: a product of the goal is positive, or not negative, if its factors are.
tactics::Arguments signs_of_products(const logic::Goal& goal);

// What is assumed of all cells of an array, at the cells that the goal reads.
tactics::Arguments instances_at_cells(const logic::Goal& goal);

// By `linearise` and `generalise`, and one short query.
Outcome solve_with_facts(const tactics::Arguments& facts, const logic::Goal& goal, const Search& search);

}  // namespace pagoda::planner
