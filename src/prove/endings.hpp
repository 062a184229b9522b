#pragma once

#include <vector>

#include "evidence/question.hpp"
#include "prove/ways.hpp"

namespace pagoda::prove {

// The ways to show that play ends, the most promising first; at least one. `facts` are the proved claims,
// likewise. Unless `any_will_do`, moves are to be counted, which takes one int.
Ways endings(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
             bool any_will_do, bool quick);

}  // namespace pagoda::prove
