#pragma once

#include "discover/sampling/samples.hpp"
#include "discover/text.hpp"

// The vocabulary of guesses: expressions worth measuring in a given spec. None is looser than a product.
namespace pagoda::discover {

bool is_numeric(const model::Type& type);
// An array, a bag or a sequence.
bool has_cells(const model::Variable& variable);
// An array whose finite bounds read no parameter.
bool has_fixed_shape(const model::Spec& spec, const model::Variable& variable);
// The ways in which a cell or scalar counts as 1: for a bool itself, for an enum being each member.
Texts tests_of(const model::Spec& spec, const model::Type& type, const std::string& cell);

// The scalars, with int(...) around tests of bools and enums, and the turn if the rules read it.
Texts scalar_terms(const model::Spec& spec);
// The numeric scalars, and the cells of arrays of at most `most_cells` numbers.
Texts number_terms(const Samples& samples, size_t most_cells);
// The plain sum or count of each array, bag and sequence.
Texts total_terms(const model::Spec& spec);
// Sums of squares and sizes, extremes, inversions, perimeters, and the like.
Texts shape_terms(const Samples& samples);
// Quantities that no linear combination gives: gcds, xors, products and ratios.
Texts opaque_terms(const Samples& samples);
// The products of up to `degree` of the terms, the empty one left out.
Texts monomials(const Texts& terms, size_t degree);
Texts parameter_terms(const model::Spec& spec);

// What the spec itself speaks of: its expressions that read the state and no bound variable.
struct Mentions {
  Texts numbers;
  Texts conditions;
  Texts gaps;  // b - a, for each a < b or a <= b
};
Mentions mentions_in(const model::Spec& spec, const model::Claim& claim);

// Both lists, without repeats.
Texts merged(Texts first, const Texts& second);

}  // namespace pagoda::discover
