#pragma once

#include "model/interpreter.hpp"

namespace pagoda::model {

// A few values of a range, from its finite end if it has one; or of the reals.
Extent values_near_zero(const Extent& values, int64_t widening);

bool is_cell_in_window(const Instance& instance, size_t variable, const Values& subscripts,
                       const Reach& reach);

}  // namespace pagoda::model
