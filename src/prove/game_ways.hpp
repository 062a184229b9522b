#pragma once

#include "evidence/question.hpp"
#include "prove/ways.hpp"
#include "support/deadline.hpp"

// The arguments worth trying for the rules `kernel` and `strategy`. `endings` are the ways to show that play
// ends.
namespace pagoda::prove {

Ways kernel_ways(const evidence::Question& question, const Ways& endings);
Ways strategy_ways(const evidence::Question& question, const std::vector<const model::Claim*>& facts,
                   const Ways& endings, bool quick, const Deadline& deadline);

}  // namespace pagoda::prove
