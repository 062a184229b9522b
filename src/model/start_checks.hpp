#pragma once

#include "model/machine.hpp"

// What must be so of every cell of a variable, infinite arrays too, for there to be a start.
// These throw Unsupported where that cannot be told.
namespace pagoda::model {

// For a variable that is the same at every start. Throws Fault if some cell starts outside its domain.
void require_initialiser_fits(Machine& machine, size_t variable);

// For a variable with no initialiser: whether each cell has a value to take. Throws Fault for a faulty bound.
bool every_cell_has_a_value(Machine& machine, size_t variable);

}  // namespace pagoda::model
