#pragma once

#include <string>

#include "model/spec.hpp"

namespace pagoda::certificate {

// A digest of a claim and of all that it depends on: the rules, and the defs, constants and strategies that
// either uses. Comments, layout, the names of binders and other claims play no part; windows only if asked.
std::string meaning_of(const model::Spec& spec, const model::Claim& claim, bool with_windows);

}  // namespace pagoda::certificate
