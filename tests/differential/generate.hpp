#pragma once

#include "differential/grammar.hpp"
#include "model/spec.hpp"

namespace pagoda::differential {

// A spec whose claims are mostly true or nearly true: few random claims are, and only those test a prover.
model::SpecPtr generate_spec(const Productions& family, uint64_t seed);

}  // namespace pagoda::differential
