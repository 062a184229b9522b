#pragma once

#include "evidence/sums.hpp"
#include "sums/sum.hpp"

// What `solve` shows. These throw as Sum does.
namespace pagoda::sums {

evidence::SummedPosition appraise(Sum& sum, const model::State& state);
// Says of each move whether it wins.
void add_moves(Sum& sum, evidence::SummedPosition& summed);
// One for each heap with rules of its own, as far as they can be worked out quickly.
std::vector<evidence::GrundySequence> sequences_of(Sum& sum);

}  // namespace pagoda::sums
