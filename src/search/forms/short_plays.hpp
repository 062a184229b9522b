#pragma once

#include "model/interpreter.hpp"

namespace pagoda::search {

// True only if no play of at most `moves` moves, inside the windows or outside them, passes through a state
// where `goal` holds. It tries a few thousand plays at most.
bool no_short_play_reaches(model::Interpreter& rules, const model::Expr& goal, uint64_t moves);

}  // namespace pagoda::search
