#pragma once

#include <optional>

#include "evidence/results.hpp"
#include "model/interpreter.hpp"

// Small examples to illustrate a claim. They are no evidence for it, and reports say so.
namespace pagoda::report {

// A few instances within the claim's scope, those of a good size to draw first.
std::vector<model::InstancePtr> sample_instances(const evidence::SpecResult& spec, const model::Claim& claim);

// A short play from a start that the claim allows: by the claim's strategy where it has one, and otherwise
// at random, the same in every run.
std::optional<evidence::Trace> sample_play(const evidence::SpecResult& spec, const model::Claim& claim);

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

// " with N = 8", or nothing if there are no parameters.
std::string with_parameters(const model::Spec& spec, const model::Values& parameters);

}  // namespace pagoda::report
