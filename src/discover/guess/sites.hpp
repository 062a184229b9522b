#pragma once

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A way to range over a part of the state: its cells or items, neighbours, pairs, or the lines of a board.
struct Site {
  std::vector<model::Binder> binders;  // none for the site of the scalars
  Terms values;                        // what is read there
  Terms places = {};                   // the subscripts that are ints
  int cost = 0;
  size_t arity = 1;                    // a term that reads fewer of the values belongs to a simpler site
  Term where = truth(true);            // which bindings count
  Terms regions = {};                  // tests of the places that the rules suggest
  std::optional<size_t> endless = {};  // the array, if it has infinitely many cells
  bool is_transposed = false;          // its values are the two directions of a link

  bool is_read_by(const Terms& terms) const;
  // With no binders this is the body, or for a count its indicator.
  Term over(Fold kind, const Term& body, const Term& condition = truth(true)) const;
};

// Those of the arrays, bags and sequences, the plainest first. Sites too large to sample are left out.
std::vector<Site> sites_of(const Samples& samples);

// The int scalars that may be subscripts of the array.
Terms pointers_into(const Samples& samples, size_t array);

// Values of the binders at a point; of an endless array, the cells that have changed and a few others.
std::vector<model::Values> bindings_of(const Site& site, const Samples& samples, size_t point);

// The cells at and beside the ends and corners of the arrays.
Terms landmarks_of(const Samples& samples);

}  // namespace pagoda::discover
