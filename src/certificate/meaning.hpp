#pragma once

#include "certificate/format.hpp"

namespace pagoda::certificate {

// A digest of a claim and of all that it depends on: the rules, and the defs, constants and strategies that
// either uses. Comments, layout, the names of binders and other claims play no part; windows only if asked.
std::string meaning_of(const model::Spec& spec, const model::Claim& claim, bool with_windows);

enum class Freshness {
  current,
  stale,
  untold,  // its release read the claim otherwise, so only its evidence can show whether it still fits
};
// Of the certificate's entry for the claim.
Freshness freshness_of(const model::Spec& spec, const model::Claim& claim, const Json& certificate);

}  // namespace pagoda::certificate
