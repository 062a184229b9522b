#pragma once

#include "discover/term.hpp"
#include "model/instance.hpp"
#include "model/stores.hpp"

namespace pagoda::discover {

// An array, a bag or a sequence.
bool has_cells(const model::Variable& variable);
// An array with infinitely many cells. Folds over it are too slow to evaluate on every sample.
bool is_endless(const model::Variable& variable);
bool has_endless_array(const model::Spec& spec);
// An array whose finite bounds read no parameter.
bool has_fixed_shape(const model::Spec& spec, const model::Variable& variable);

// The ways in which a value counts as 1: a bool being true and being false, an enum being each member.
Terms tests_of(const model::Spec& spec, const Term& value);
// The cell of a finite array that is at this place in State::cells.
Term cell_at(const model::Instance& instance, size_t array, size_t place);

// How to speak of every cell of an array, or every item of a bag or a sequence.
struct Cells {
  enum class Binding {
    first,
    second,  // for statements about pairs
    items,   // of a sequence, with no index
  };
  Cells(const model::Spec& owner, size_t index, Binding binding = Binding::first);

  Term at(const Terms& subscripts) const;
  // The cell with one subscript changed.
  Term at(size_t axis, const Term& subscript) const;
  // Null where the axis has no such end.
  Term low(size_t axis) const { return binders[axis].domain->low; }
  Term high(size_t axis) const { return binders[axis].domain->high; }

  Term over(Fold kind, const Term& body, const Term& where = truth(true)) const {
    return fold(kind, binders, body, where);
  }
  Term over_pairs(const Cells& second, Fold kind, const Term& body, const Term& where = truth(true)) const;

  const model::Spec* spec;
  size_t array;
  std::vector<model::Binder> binders;  // x in 0..N-1, y in 0..N-1
  Terms indices;                       // x, y; none for a bag
  Term cell;                           // free[x, y]
};

}  // namespace pagoda::discover
