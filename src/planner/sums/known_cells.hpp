#pragma once

#include <optional>

#include "planner/sums/chain.hpp"

namespace pagoda::planner::sums {

// A guess at what the folds of a goal find in an array.
struct Contents {
  logic::Function array;
  logic::Lambda cell;
};

bool reads_array(const Term& term, const logic::Function& array);  // at a bound variable

// spelling_out.cpp: each adds a lemma about all cells, if the fact has one. The first two give the lemma.
std::optional<Term> spell_out_count(Chain& chain, const Term& fact);
std::optional<Term> spell_out_heap(Chain& chain, const Term& fact);
std::vector<Contents> spell_out_neighbours(Chain& chain, const Term& fact);

}  // namespace pagoda::planner::sums
