#pragma once

#include "differential/naive/world.hpp"

namespace pagoda::naive {

// Whether an `isomorphic` claim holds in a world with no fault. Throws Fault if the map faults, or Unsure.
bool is_isomorphism(const Program& program, const syntax::Claim& claim, const World& world, int64_t steps);

}  // namespace pagoda::naive
