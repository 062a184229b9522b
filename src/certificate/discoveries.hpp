#pragma once

#include "certificate/format.hpp"
#include "model/spec.hpp"

namespace pagoda::certificate {

// The spec with the certificate's discovered text and hints. Neither can change the game or what a claim
// says. A const, def, strategy or claim of the spec that has since taken a discovered name is hidden under
// another, since nothing in the certificate can mean it. Throws InputError if the text does not fit.
model::SpecPtr with_discoveries(const model::SpecPtr& spec, const Json& certificate);

}  // namespace pagoda::certificate
