#pragma once

#include "prove/attempt.hpp"

namespace pagoda::prove {

// Refutes the claim by a proof of its opposite, in an instance and from a start that the solver picks.
std::optional<evidence::Finding> prove_opposite(Attempts& attempts, Work work);

// For a real play at whose end the interpreter cannot evaluate the claim.
std::optional<evidence::Finding> prove_counterexample(Attempts& attempts, const evidence::Trace& trace);

}  // namespace pagoda::prove
