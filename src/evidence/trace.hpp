#pragma once

#include <optional>
#include <vector>

#include "model/instance.hpp"

namespace pagoda::evidence {

struct Step {
  std::optional<model::Action> action;  // none for the first step, which is a start
  model::State state;                   // with the true player to move, in an impartial game too
};

// One play of one instance.
struct Trace {
  model::Values parameters;
  std::vector<Step> steps;  // empty only if the instance faults before it has a start, or has none
  // The last state is this earlier one again, so the play can go round for ever.
  std::optional<size_t> loops_to = {};
  // A move tried in the last state that has no next state: it faults, or is illegal.
  std::optional<model::Action> attempted = {};
};

// A strategy spelled out: what to play in each position that the other side can bring about.
struct Counterplay {
  size_t player = 0;
  std::vector<Step> replies;  // `action` is played in `state`
};

}  // namespace pagoda::evidence
