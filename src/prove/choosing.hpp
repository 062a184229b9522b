#pragma once

#include "evidence/question.hpp"
#include "prove/small_plays.hpp"
#include "prove/ways.hpp"
#include "support/deadline.hpp"

namespace pagoda::prove {

// Whether a move from a node of one of the instances comes closer to the goal.
using Advances = std::function<bool(size_t instance, size_t node, const SmallPlays::Edge&)>;
using NeedsMove = std::function<bool(size_t instance, size_t node)>;

// The argument, with the claim that it speaks of as a lemma unless that is the one to prove.
Way naming(const evidence::Question& question, const model::Claim& source, const std::string& argument);

// Moves on what the sources say there is, so that the solver need not find the move itself: the arguments
// `choice` that serve every node that needs a move. None if there are no such.
std::optional<Ways> choices_for(const evidence::Question& question,
                                const std::vector<const model::Claim*>& sources,
                                const std::vector<SmallPlays>& instances, const NeedsMove& needs_move,
                                const Advances& advances);

}  // namespace pagoda::prove
