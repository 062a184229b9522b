#pragma once

#include "discover/guess/quantities.hpp"
#include "discover/guess/vocabulary.hpp"

// What measures are made of.
namespace pagoda::discover::endings {

// A number or a condition at each place of a row or a board, or for each item of a bag.
struct Field {
  std::vector<model::Binder> binders;
  Terms places;  // none for a bag
  Term value;

  // The sum of the values, each times the weight.
  Term total(const Term& weight) const;
};

// The terms of a spec that may fall, by kind. The plainest of each kind come first.
struct Features {
  Features(const Samples& samples, const Subterms& subterms);

  // `shaped`, and the terms of the grammar, which take a while to list.
  Terms all_shapes(Quantities& quantities) const;

  std::vector<Field> fields;  // the cells of the variables
  Terms plain;                // scalars, totals, and the gaps in the rules' comparisons
  Terms bent;                 // sizes, extremes and indicators of those
  Terms summed;  // the totals of those, weighted by place or not, and of what the rules say of a move's
                 // argument
  Terms orders;  // all these as sequences and bags
  Terms shaped;  // inversions, extremes and products
  // Ways to split the states into cases: conditions of which at most one holds.
  std::vector<Terms> splits;
};

// ahead.cpp: the numbers, their maximum and whether there is a move, now and after each of the next few
// moves.
Terms terms_ahead(const Samples& samples);

}  // namespace pagoda::discover::endings
