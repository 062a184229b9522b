#pragma once

#include "evidence/question.hpp"
#include "prove/ways.hpp"
#include "support/deadline.hpp"

namespace pagoda::prove {

// The uses of `approach` to try on a `reachable` claim. `facts` has the likeliest first, and `endings` the
// arguments by which hints and lemmas show that play ends.
Ways reaching_ways(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                   const Ways& endings, const Deadline& deadline);

}  // namespace pagoda::prove
