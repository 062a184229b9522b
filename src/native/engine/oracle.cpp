#include "native/engine/oracle.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"

namespace pagoda::native {

uint64_t Oracle::marks_of(const model::State& state, const evidence::Step* move) {
  const model::Moment moment = {&state, move ? &move->state : nullptr, program_.starts.listed.data()};
  uint64_t marks = 0;
  for (size_t index = 0; index < program_.probes.size(); ++index) {
    const Watch& probe = program_.probes[index];
    if (probe.on_moves != (move != nullptr)) continue;
    if (move && probe.after) {
      if (move->action->move != probe.after->move) continue;
      interpreter_.bind(probe.after->arguments, move->action->arguments);
    }
    try {
      if (interpreter_.holds(probe.condition, moment) != probe.negated) marks |= match_mark(index);
    } catch (const model::Fault&) {
      marks |= fault_mark(index);
    }
  }
  return marks;
}

uint64_t Oracle::inspect(const model::State& state) { return marks_of(state, nullptr); }

Oracle::Expansion Oracle::expand(const model::State& state) {
  Expansion result;
  const auto keep = [&](const model::Action& action, model::State&& next) {
    Move& move = result.moves.emplace_back(Move{{action, std::move(next)}});
    move.marks = marks_of(state, &move.step);
    result.marks |= move.marks;
    return true;
  };
  try {
    if (interpreter_.for_each_move(state, keep, program_.game.reach) != model::Coverage::all) {
      result.marks |= open_mark;
    } else if (result.moves.empty()) {
      result.end = interpreter_.declared_outcome(state);
      if (!result.end) result.end = interpreter_.stuck_outcome(state);
    }
  } catch (const model::Fault&) {
    result.marks |= trouble_mark;
  }
  return result;
}

bool Oracle::is_start(const model::State& state) {
  return interpreter_.is_start(state) && interpreter_.holds(program_.game.from, {&state, nullptr, &state});
}

bool Oracle::within_windows(const model::State& state) {
  return interpreter_.within_windows(state, program_.game.reach);
}

void Oracle::disagree(const model::State& state, std::string_view about) const {
  const model::Instance& instance = interpreter_.instance();
  const std::string parameters = model::describe_parameters(*instance.spec, instance.parameters);
  throw InternalError(fmt::format(
      "generated code and the interpreter disagree about {}, in the state with {}{}{}", about,
      parameters.empty() ? "" : parameters + ", ", replay::state_text(instance, state),
      instance.spec->players ? ", " + replay::player_name(*instance.spec, state.turn) + " to move" : ""));
}

}  // namespace pagoda::native
