#pragma once

#include <string>

#include "model/spec.hpp"

namespace pagoda::report {

// What a claim says, as a clause with spec text in backquotes: "no move changes `balance`".
std::string prose_of(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::report
