#pragma once

#include "discover/sampling/random.hpp"

namespace pagoda::discover {

// Another start, for an `init` that chance seldom meets. It walks from a known one by changes that keep what
// `init` mostly asks for: a symmetry, a total, or that values differ.
model::State wander_among_starts(model::Interpreter& rules, Random& random, model::State start, int64_t scale);

}  // namespace pagoda::discover
