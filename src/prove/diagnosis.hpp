#pragma once

#include "prove/attempt.hpp"

namespace pagoda::prove {

// The refutation, if the model at which an obligation failed is a real play that shows the claim false.
std::optional<evidence::Finding> refutation_in(Attempts& attempts, const Attempt& attempt,
                                               const Deadline& deadline);

// An `unknown` finding that says what stood in the way. With `thorough`, it looks for a real play on which
// a hint fails.
evidence::Finding diagnose(Attempts& attempts, const Attempt& attempt, bool thorough);

// Says what to give where nothing shows that play ends: only hints that a claim of this form takes.
void ask_for_hints(const model::Claim& claim, evidence::Finding& finding);

}  // namespace pagoda::prove
