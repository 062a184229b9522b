#pragma once

#include "differential/grammar.hpp"

namespace pagoda::differential {

// A spec whose claims are mostly true or nearly true: few random claims are, and only those test a prover.
std::string generate_spec(const Productions& family, uint64_t seed);

}  // namespace pagoda::differential
