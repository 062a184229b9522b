#pragma once

#include "check/claim.hpp"

namespace pagoda::check {

// True if it settled what it was for.
using Step = std::function<bool(Ledger&, const Deadline&)>;

// Takes the step after the ledger's untried lemmas. If they are slow, it is also tried beside them with those
// proved so far, and whichever settles it with less work wins. Lemmas that were not come to stay untried.
void after_lemmas(Ledger& ledger, const Tools& tools, const Deadline& deadline, const Step& step);

}  // namespace pagoda::check
