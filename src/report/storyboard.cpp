#include "report/storyboard.hpp"

#include <fmt/core.h>

#include "model/cost.hpp"

namespace pagoda::report {
namespace {

std::vector<size_t> steps_to_draw(size_t steps, size_t most) {
  const size_t opening = most / 3;
  std::vector<size_t> chosen;
  for (size_t step = 0; step < steps; ++step) {
    if (step < opening || steps - step <= most - opening) chosen.push_back(step);
  }
  return chosen;
}

// A hint may begin at a state that no play reaches.
std::string origin_of(const model::InstancePtr& instance, const model::State& state) {
  try {
    return model::Interpreter(instance, illustration_limit()).is_start(state) ? "start" : "some state";
  } catch (const std::runtime_error&) {
    return "first state";
  }
}

std::string ending_of(const model::InstancePtr& instance, const evidence::Trace& trace) {
  const model::Spec& spec = *instance->spec;
  if (trace.attempted) return fmt::format("Then {} is tried.", model::describe(spec, *trace.attempted));
  if (trace.loops_to) {
    return fmt::format("This is the position {} again, so play can go round for ever.",
                       *trace.loops_to == 0 ? "at the start" : fmt::format("after move {}", *trace.loops_to));
  }
  if (!spec.players) return "";
  model::Interpreter interpreter(instance, illustration_limit());
  return game_over(interpreter, trace.steps.back().state);
}

}  // namespace

model::InstancePtr instance_if_sound(const model::SpecPtr& spec, const model::Values& parameters) {
  try {
    return model::instantiate(spec, parameters);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

std::vector<Reading> costs_so_far(const model::InstancePtr& instance,
                                  const std::vector<evidence::Step>& steps) try {
  if (!model::has_costs(*instance->spec)) return {};
  model::Evaluator evaluator(instance, illustration_limit());
  std::vector<Reading> totals;
  model::Number total;
  for (size_t step = 0; step < steps.size(); ++step) {
    const std::optional<model::Action>& action = steps[step].action;
    if (action) total = total + model::cost_of(evaluator, steps[step - 1].state, *action);
    totals.push_back(reading_of(*instance->spec, "cost so far", {model::Type::Kind::real}, total));
  }
  return totals;
} catch (const std::runtime_error&) {
  return {};
}

std::string game_over(model::Interpreter& interpreter, const model::State& state) {
  const model::Spec& spec = interpreter.spec();
  const auto result = [&](model::Outcome outcome) -> std::string {
    const std::string paid =
        spec.payoff ? fmt::format("The payoff is {}. ",
                                  interpreter.evaluate(*spec.payoff, {&state}).number().display())
                    : "";
    if (outcome == model::Outcome::draw) return paid + "The game is drawn.";
    return paid + player_name(spec, outcome == model::Outcome::win ? state.turn : 1 - state.turn) + " wins.";
  };
  try {
    if (!spec.players) return interpreter.is_stuck(state) ? "No move is left." : "";
    if (const auto outcome = interpreter.declared_outcome(state)) return result(*outcome);
    if (!interpreter.is_stuck(state)) return "";
    return fmt::format("{} has no move. {}", player_name(spec, state.turn),
                       result(interpreter.stuck_outcome(state)));
  } catch (const std::runtime_error&) {
    return "";
  }
}

Storyboard storyboard_of(const model::SpecPtr& spec, const evidence::Trace& trace, Quantities quantities,
                         size_t most_frames) {
  Storyboard story;
  if (!trace.parameters.empty()) story.parameters = model::describe_parameters(*spec, trace.parameters);
  const model::InstancePtr instance = instance_if_sound(spec, trace.parameters);
  if (!instance || trace.steps.empty()) return story;

  const std::vector<size_t> chosen = steps_to_draw(trace.steps.size(), most_frames);
  std::vector<const model::State*> states{&trace.steps[0].state};
  for (const size_t step : chosen) states.push_back(&trace.steps[step].state);
  Artist artist(instance, states, std::move(quantities));
  story.boards = artist.boards();
  const std::vector<Reading> costs = costs_so_far(instance, trace.steps);
  for (const size_t step : chosen) {
    const evidence::Step& now = trace.steps[step];
    const model::State* before = step > 0 ? &trace.steps[step - 1].state : nullptr;
    story.frames.push_back({step,
                            now.action ? model::describe(*spec, *now.action) : origin_of(instance, now.state),
                            before ? player_name(*spec, before->turn) : "", artist.draw(now.state, before)});
    if (!costs.empty()) story.frames.back().picture.quantities.push_back(costs[step]);
  }
  story.ending = ending_of(instance, trace);
  return story;
}

}  // namespace pagoda::report
