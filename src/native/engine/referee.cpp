#include "native/engine/referee.hpp"

#include <fmt/ranges.h>

#include "model/describe.hpp"

namespace pagoda::native {
namespace {

std::string state_text(const model::Instance& instance, const model::State& state) {
  const model::Spec& spec = *instance.spec;
  std::vector<std::string> parts;
  const auto add = [&](size_t variable, const model::Values& subscripts, const model::Value& value) {
    parts.push_back(model::describe_cell(spec, variable, subscripts) + " = " +
                    model::describe(spec, spec.variables[variable].domain->type, value));
  };
  if (!instance.parameters.empty()) parts.push_back(model::describe_parameters(spec, instance.parameters));
  for (size_t variable = 0; variable < instance.layout.size(); ++variable) {
    const model::VariableLayout& layout = instance.layout[variable];
    for (size_t cell = layout.offset; cell < layout.offset + layout.count; ++cell)
      add(variable, layout.subscripts_of(cell), state.cells[cell]);
  }
  for (const auto& [cell, value] : state.changes) add(cell.variable, cell.index, value);
  if (spec.players)
    parts.emplace_back(state.turn == 0 ? "the first player to move" : "the second player to move");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

uint64_t Referee::marks_of(const model::State& state, const evidence::Step* move) {
  const model::Moment moment = {&state, move ? &move->state : nullptr, program_.starts.listed.data()};
  uint64_t marks = 0;
  for (size_t index = 0; index < program_.probes.size(); ++index) {
    const Probe& probe = program_.probes[index];
    if (probe.on_moves != (move != nullptr)) continue;
    if (move && probe.after) {
      if (move->action->move != probe.after->move) continue;
      interpreter_.bind(probe.after->arguments, move->action->arguments);
    }
    try {
      if (interpreter_.holds(probe.expr, moment) != probe.negated) marks |= match_mark(index);
    } catch (const model::Fault&) {
      marks |= fault_mark(index);
    }
  }
  return marks;
}

uint64_t Referee::inspect(const model::State& state) { return marks_of(state, nullptr); }

Referee::Expansion Referee::expand(const model::State& state) {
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

bool Referee::is_start(const model::State& state) {
  return interpreter_.is_start(state) && interpreter_.holds(program_.game.from, {&state, nullptr, &state});
}

bool Referee::within_windows(const model::State& state) {
  return interpreter_.within_windows(state, program_.game.reach);
}

void Referee::disagree(const model::State& state, std::string_view about) const {
  throw InternalError(
      fmt::format("generated code and the interpreter disagree about {}, in the state with {}", about,
                  state_text(interpreter_.instance(), state)));
}

}  // namespace pagoda::native
