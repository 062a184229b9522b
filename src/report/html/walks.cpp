#include "report/html/walks.hpp"

#include <map>

#include "support/tuning.hpp"

namespace pagoda::report {

using model::State;

State identity_of(const model::Spec& spec, State state) {
  if (spec.impartial || !spec.players) state.turn = 0;
  return state;
}

std::optional<evidence::Trace> best_play(const model::InstancePtr& instance,
                                         const evidence::Solution& solution) {
  std::map<State, const evidence::SolvedPosition*> solved;
  for (const auto& position : solution.positions)
    solved[identity_of(*instance->spec, position.state)] = &position;
  const evidence::SolvedPosition* here = &solution.positions[0];
  if (!here->distance || here->outcome == model::Outcome::draw) return std::nullopt;
  evidence::Trace play{instance->parameters, {{std::nullopt, here->state}}};
  model::Interpreter interpreter(instance);
  const auto follow_if_best = [&](const model::Action& action, State&& next) {
    const auto there = solved.find(identity_of(*instance->spec, next));
    if (there == solved.end() || there->second->outcome == here->outcome ||
        there->second->distance != *here->distance - 1)
      return true;
    here = there->second;
    play.steps.push_back({action, std::move(next)});
    return false;
  };
  try {
    while (*here->distance > 0) {
      if (interpreter.for_each_move(State(play.steps.back().state), follow_if_best) !=
          model::Coverage::stopped)
        return std::nullopt;
    }
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return play;
}

Walk walk_from_starts(const model::InstancePtr& instance, size_t most_states) {
  Walk walk;
  model::Interpreter interpreter(instance, Deadline().limited_to(tuning::kIllustration));
  std::map<State, size_t> numbers;
  const auto number_of = [&](State state) {
    state = identity_of(*instance->spec, std::move(state));
    const auto [place, is_new] = numbers.emplace(state, walk.states.size());
    if (is_new) walk.states.push_back(std::move(state));
    return place->second;
  };
  try {
    interpreter.for_each_start([&](const State& start) { return number_of(start) < most_states; });
    walk.starts = walk.states.size();
    for (size_t from = 0; from < walk.states.size() && walk.states.size() <= most_states; ++from) {
      interpreter.for_each_move(State(walk.states[from]), [&](const model::Action& action, State&& next) {
        if (interpreter.within_windows(next))
          walk.arrows.push_back({from, number_of(std::move(next)), action});
        return walk.states.size() <= most_states;
      });
    }
    walk.complete = walk.states.size() <= most_states;
  } catch (const std::runtime_error&) {
    // It stays incomplete.
  }
  return walk;
}

}  // namespace pagoda::report
