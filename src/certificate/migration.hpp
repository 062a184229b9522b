#pragma once

#include "certificate/format.hpp"
#include "model/spec.hpp"

namespace pagoda::certificate {

// Where the release that wrote a certificate read a spec otherwise than this one does. The verdicts of such a
// certificate are checked as strictly as any; but what it recorded on the way to them may no longer fit.
struct Drift {
  bool meanings = false;  // its digests of the claims cannot be worked out again
  bool evidence = false;  // its goals or its order of cells may differ, so its evidence is to be found again
};

Drift drift_of(const model::Spec& spec, const Json& certificate);

}  // namespace pagoda::certificate
