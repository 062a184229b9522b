#pragma once

#include "discover/term.hpp"

namespace pagoda::discover {

// The term with each of `old` replaced by the same entry of `fresh`.
Term replaced(const Term& term, const Terms& old, const Terms& fresh);
inline Term replaced(const Term& term, const Term& old, const Term& fresh) {
  return replaced(term, Terms{old}, Terms{fresh});
}
// The term as it reads after a move, for a `step` claim.
Term primed(const Term& term);

}  // namespace pagoda::discover
