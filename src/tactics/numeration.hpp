#pragma once

#include "tactics/tactic.hpp"

// The tactics for powers of two and irrational constants. docs/numeration.md says why each is sound.
namespace pagoda::tactics {

// merge.cpp
Goals merge_quantifiers(const Goal& goal, const Arguments& arguments);
// roots.cpp
Goals rewrite_root(const Goal& goal, const Arguments& arguments);
Goals split_floors(const Goal& goal, const Arguments& arguments);
Term split_floor(const Term& term);  // a floor with its int part outside it; any other term as it is
// relaxation.cpp
Goals relax_ints(const Goal& goal, const Arguments& arguments);
// places.cpp
Goals name_places(const Goal& goal, const Arguments& arguments);

// shifts.cpp. A place is an int 2 ^ e. It is 1 if e is negative, so it is always a power of two.
bool is_place(const Term& term);
Terms places_in(const Term& term);  // but for those that read a variable bound inside the term
// The k >= 0 for which the term is the constant 2 ^ k, or -1.
long binary_logarithm(const Term& term);
// The same term, with places whose exponents differ by a little written by the least of them.
Term with_aligned_places(const Term& term);
// With `xor` for products, quotients and remainders by places, where it can say them. The result can be true
// just if the formula can.
Term without_shifts(const Term& formula);

}  // namespace pagoda::tactics
