#pragma once

#include "prove/candidates.hpp"

namespace pagoda::prove {

// The uses of `approach` to try on a `reachable` claim. `facts` has the likeliest first, and `endings` the
// arguments by which hints and lemmas show that play ends.
std::vector<Candidate> reaching_ways(const evidence::Question& question,
                                     const std::vector<const model::Claim*>& facts,
                                     const std::vector<Candidate>& endings, const Deadline& deadline);

}  // namespace pagoda::prove
