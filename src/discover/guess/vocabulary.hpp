#pragma once

#include <set>

#include "discover/guess/grammar.hpp"

// The expressions that are worth measuring in a given spec.
namespace pagoda::discover {

Terms parameter_terms(const model::Spec& spec);
// The parameters, and their products if they are few.
Terms parameter_products(const model::Spec& spec);
// A condition for each class of the parities of the first few parameters.
Terms parity_classes(const model::Spec& spec, size_t most_parameters);

// Whose turn it is, if that matters; else null.
Term turn_term(const model::Spec& spec);
// The value itself if it is a number; else an indicator for each of its values but the last.
Terms as_numbers(const model::Spec& spec, const Term& value);
// The scalars and the turn, as numbers.
Terms scalar_terms(const model::Spec& spec);
// The numeric scalars, and the cells of arrays of at most `most_cells` numbers.
Terms number_terms(const Samples& samples, size_t most_cells);
// The plain sum or count of each array, bag and sequence.
Terms total_terms(const model::Spec& spec);
// The scalars, the totals and the cells of small arrays.
Terms plain_terms(const Samples& samples, size_t most_cells);
// `start(E)`, for those of the numbers that read a variable with no initialiser.
Terms starting_terms(const model::Spec& spec, const Terms& terms);
// What `make` gives for each two of the terms, in their order.
Terms for_pairs(const Terms& terms, const std::function<Terms(const Term&, const Term&)>& make);

// What the spec itself speaks of: its expressions that read the state and no bound variable.
struct Subterms {
  Terms numbers;
  Terms conditions;
  Terms gaps;    // b - a, for each a < b or a <= b
  Terms totals;  // sums, powers, calls and the like that read a parameter, and need not read the state
  Terms wanted;  // the conjuncts of what a claim about states says of them
  std::set<size_t> variables;  // that the claim reads
};
Subterms subterms_of(const model::Spec& spec, const model::Claim& claim);
// The term with a counter, or one more or less, in place of a parameter: what a loop has done of it so far.
PricedTerms so_far(const Samples& samples, const Term& whole);

}  // namespace pagoda::discover
