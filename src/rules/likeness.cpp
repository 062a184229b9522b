#include "rules/likeness.hpp"

#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

// The array cells hold what these statements would store in them.
Term is_stored(encode::Encoder& encoder, const model::Block& block, encode::Frame frame) {
  using Kind = model::Statement::Kind;
  Terms parts;
  for (const model::Statement& statement : block) {
    if (statement.kind == Kind::let)
      frame = frame.with(statement.binder, encoder.encode(*statement.value, frame).value);
    if (statement.kind == Kind::branch) {
      parts.push_back(logic::conditional(encoder.encode(*statement.value, frame).term(),
                                         is_stored(encoder, statement.body, frame),
                                         is_stored(encoder, statement.otherwise, frame)));
    }
    for (size_t i = 0; i < statement.targets.size(); ++i) {
      if (statement.targets[i]->operands.empty()) continue;
      parts.push_back(encode::same(encoder.encode(*statement.targets[i], frame).value,
                                   encoder.encode(*statement.values[i], frame).value));
    }
  }
  return logic::logical_and(parts);
}

// Each move of the first player's, with the one that comes at the same place among the second's.
std::vector<std::array<const model::Move*, 2>> twin_moves(const model::Spec& spec) {
  std::array<std::vector<const model::Move*>, 2> moves;
  for (const model::Move& move : spec.moves) {
    if (move.player != 1U) moves[0].push_back(&move);
    if (move.player != 0U) moves[1].push_back(&move);
  }
  if (moves[0].size() != moves[1].size()) throw Unsupported("the players have different kinds of move");
  std::vector<std::array<const model::Move*, 2>> twins;
  for (size_t i = 0; i < moves[0].size(); ++i) twins.push_back({moves[0][i], moves[1][i]});
  return twins;
}

// The opponent has the same marks in both games, and the thief has at least those that he imagines.
// A player's mark is whatever his move stores.
Term marks_exchanged(Context& context, const StatePtr& real, const StatePtr& imagined, bool transposed) {
  encode::Encoder& encoder = context.encoder();
  Terms parts;
  for (const auto& twins : twin_moves(context.spec())) {
    const auto has_mark = [&](const StatePtr& state, size_t player, const encode::Values& cell) {
      const model::Move& move = *twins.at(player);
      const auto fits = [](const model::Binder& binder, const encode::Value& value) {
        return !binder.domain->type.is_collection() && !value.is_collection() &&
               value.term().sort() == encode::sort_of(binder.domain->type);
      };
      if (!std::ranges::equal(move.arguments, cell, fits))
        throw Unsupported("the players' moves take different arguments");
      const encode::Frame frame(std::make_shared<const encode::State>(
          encode::State{state->variables, logic::boolean(player == 1)}));
      return is_stored(encoder, move.body, frame.with(move.arguments, cell));
    };
    parts.push_back(
        encoder.for_all(twins[0]->arguments, encode::Frame(real), [&](const encode::Binding& cell) {
          encode::Values image = cell.values;
          if (transposed) std::ranges::reverse(image);
          return logic::logical_and(
              {logic::equal(has_mark(real, 1, cell.values), has_mark(imagined, 0, image)),
               logic::implies(has_mark(imagined, 1, image), has_mark(real, 0, cell.values))});
        }));
  }
  return logic::logical_and(parts);
}

}  // namespace

bool is_plain_likeness(const Context& context) {
  const auto& hint = context.claim().stealing;
  return !(hint && hint->relation) && context.arguments().value("like").value_or("same") == "same";
}

Encoded likeness(Context& context, const StatePtr& real, const StatePtr& imagined) {
  if (is_plain_likeness(context)) return {context.encoder().same_variables(*real, *imagined)};
  if (const auto& hint = context.claim().stealing; hint && hint->relation) {
    encode::Frame frame(real);
    frame.next = imagined;
    frame.start = context.start();
    return context.encoder().encode(*hint->relation, frame);
  }
  return {marks_exchanged(context, real, imagined, context.arguments().value("like") == "transposed")};
}

}  // namespace pagoda::rules
