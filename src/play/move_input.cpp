#include "play/move_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "report/storyboard.hpp"
#include "report/text.hpp"

namespace pagoda::play {

std::optional<model::Action> typed_action(const model::Spec& spec, const std::string& line) {
  if (auto action = model::parse_action(spec, line)) return action;
  std::string spaced = line;
  std::replace_if(
      spaced.begin(), spaced.end(), [](char c) { return c == ',' || c == '(' || c == ')'; }, ' ');
  std::istringstream words(spaced);
  std::string name;
  words >> name;
  const report::Lines arguments{std::istream_iterator<std::string>(words), {}};
  return model::parse_action(spec,
                             arguments.empty() ? name : name + "(" + report::joined(arguments, ", ") + ")");
}

std::string usage_of_move(const model::Spec& spec, const std::string& line) {
  const std::string name = line.substr(0, line.find_first_of(" ("));
  for (const model::Move& move : spec.moves) {
    if (move.name != name) continue;
    report::Lines arguments;
    for (const model::Binder& argument : move.arguments) {
      arguments.push_back(argument.name + ": " + model::describe(spec, argument.domain->type));
    }
    return arguments.empty() ? name : fmt::format("{}({})", name, report::joined(arguments, ", "));
  }
  return "";
}

std::string objection_to(model::Interpreter& interpreter, const model::State& state,
                         const model::Action& action) {
  const model::Spec& spec = interpreter.spec();
  const model::Move& move = spec.moves[action.move];
  if (spec.players && interpreter.declared_outcome(state)) return "the game is over";
  if (move.player && *move.player != state.turn) {
    return fmt::format("only {} may make it", report::player_name(spec, *move.player));
  }
  for (size_t i = 0; i < move.arguments.size(); ++i) {
    const model::Binder& argument = move.arguments[i];
    if (!interpreter.contains(*argument.domain, action.arguments[i], {&state})) {
      return fmt::format("{} must be in `{}`", argument.name, model::quote(argument.domain->span));
    }
    interpreter.bind(argument, action.arguments[i]);
  }
  for (const model::ExprPtr& condition : model::conjuncts(move.guard)) {
    if (!interpreter.holds(condition, {&state}))
      return fmt::format("it needs `{}`", model::quote(condition->span));
  }
  return "a `require` within it fails";
}

}  // namespace pagoda::play
