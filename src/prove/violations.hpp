#pragma once

#include "rules/rules.hpp"

namespace pagoda::prove {

// Goals about the plays of just so many moves from a start. A play at which one fails may refute the claim.
std::vector<rules::Obligation> goals_of_plays(const evidence::Question& question, size_t moves,
                                              const Deadline& deadline);

}  // namespace pagoda::prove
