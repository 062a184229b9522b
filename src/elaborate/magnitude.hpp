#pragma once

#include "model/spec.hpp"

// Refuses at once what is too large in every instance. The interpreter applies the same limits to the rest.
namespace pagoda::elaborate {

void check_power(const model::Spec& spec, const model::Expr& power);
void check_cells(const model::Spec& spec, const model::Variable& array);

}  // namespace pagoda::elaborate
