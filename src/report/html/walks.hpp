#pragma once

#include <optional>

#include "evidence/results.hpp"
#include "model/interpreter.hpp"

// The parts of an instance's state graph that a page draws.
namespace pagoda::report {

// From the first start, the winner hurrying and the loser delaying. None unless that start is won or lost and
// the solution lists the positions on the way.
std::optional<evidence::Trace> best_play(const model::InstancePtr& instance,
                                         const evidence::Solution& solution);

// The state without what is no part of its identity.
model::State identity_of(const model::Spec& spec, model::State state);

// The first states that a breadth-first walk within the windows meets, with the moves between them.
struct Walk {
  struct Arrow {
    size_t from = 0;
    size_t to = 0;
    model::Action action;
  };
  std::vector<model::State> states;  // the starts first
  size_t starts = 0;
  std::vector<Arrow> arrows;
  bool complete = false;  // there is no other state within the windows
};
Walk walk_from_starts(const model::InstancePtr& instance, size_t most_states);

}  // namespace pagoda::report
