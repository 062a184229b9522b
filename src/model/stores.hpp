#pragma once

#include "model/spec.hpp"

namespace pagoda::model {

bool stores_to(const Block& block, size_t variable);
// Whether some move stores to the variable.
bool is_stored(const Spec& spec, size_t variable);

}  // namespace pagoda::model
