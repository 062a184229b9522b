#pragma once

#include "model/spec.hpp"

namespace pagoda::search {

// An expression with no primes, as read after the move.
model::ExprPtr primed(const model::ExprPtr& expr);
// The condition on a move that an invariant or a monovariant states.
model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity);

}  // namespace pagoda::search
