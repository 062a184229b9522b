#pragma once

#include <optional>

#include "discover/term.hpp"

namespace pagoda::discover {

using Numbers = std::vector<int64_t>;  // one for each row of a table

// So that a sum of a few products of two cannot overflow.
inline constexpr int64_t largest_coordinate = int64_t{1} << 30;

struct Coordinate {
  enum class Kind {
    heap,       // a number of the state, to be combined with the others
    parameter,  // likewise, and it may be a modulus
    label,      // any other number, which counts only by itself
  };
  Term term;
  Kind kind = Kind::heap;
  Numbers values = {};
};

// Cases, each with whether the wanted condition holds.
struct Table {
  std::vector<Coordinate> coordinates;
  std::vector<bool> truth;

  // Gives each coordinate a free variable for its term, and returns the terms that they had.
  Terms abstract();
  // Of a term in those variables, made of int arithmetic and logic; none if it faults in some row.
  std::optional<Numbers> values_of(const Term& term) const;
};

// With each variable of `Table::abstract` replaced by its term.
Term substituted(const Term& term, const Terms& terms);

// The same cases in the coordinates that explain them best. A heap that is never positive is negated. A
// parameter goes if it makes no difference, perhaps once some heaps are measured down from it.
Table in_simplest_frame(Table table);

// A short condition that agrees with every row of the table; null if only a long one would.
//
// It is one pattern (a comparison, or a set of residues in one or two coordinates), or a pattern for each of
// a few regions, with perhaps some exceptions near the origin. The search takes about `bytes`.
Term fit_formula(Table table, size_t bytes);

}  // namespace pagoda::discover
