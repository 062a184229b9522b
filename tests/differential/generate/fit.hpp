#pragma once

#include "differential/generate/random.hpp"
#include "differential/naive/judge.hpp"

namespace pagoda::differential {

// Fills in the marks that grammar/claims.grammar describes. None if the game gives nothing to fill one with.
// Throws InputError for text that does not parse.
std::optional<std::string> fitted(std::string claim, const naive::Program& rules,
                                  const naive::Universe& universe, int64_t steps, Random& random);

}  // namespace pagoda::differential
