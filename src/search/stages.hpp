#pragma once

#include "search/site.hpp"

namespace pagoda::search {

// An instance is searched in stages, each with room for several times the states of the last. So many
// instances advance side by side, a near counterexample is found early, and where time runs out the last
// finished stage is the same from run to run.
Stage first_stage();
// None if the search has gone as far as it will. An instance that no other waits for takes longer strides.
std::optional<Stage> next_stage(const Stage& done, const Covered& covered, const Pace& pace, bool is_alone);

}  // namespace pagoda::search
