// The rules that prove a claim's opposite, in one instance.
#include "rules/catalogue.hpp"
#include "rules/results.hpp"
#include "rules/statements.hpp"
#include "rules/witness.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

// For a play at whose end the interpreter cannot evaluate the claim.
void counterexample_rule(Context& context) {
  const model::Claim& claim = context.claim();
  const Situation witness = require_witness_play(context);
  const bool moved = !witness.scene.plies.empty();
  if (moved ? claim.form == model::Form::initially : is_about_moves(claim.form)) {
    throw Unsupported("the claim does not speak of the end of this play");
  }
  const Encoded claimed = statement(context, claim, witness);
  context.require("failure", "the claim fails at the end of this play", witness,
                  logic::logical_and({claimed.defined, logic::logical_not(claimed.term())}), Role::method);
}

// A set of states that a play enters, and from each of which some move stays inside it. The set is where the
// claim's `keeping` holds and, with the argument `repeat`, where the move of that name is legal.
void endless_rule(Context& context) {
  const Situation witness = require_witness_play(context);
  encode::Encoder& encoder = context.encoder();
  const auto repeated = context.arguments().value("repeat");
  const auto is_wanted = [&](const encode::Transition& move) {
    return !repeated || context.spec().moves[move.move].name == *repeated;
  };
  const auto is_inside = [&](const StatePtr& state) {
    const Term kept = encoder.condition(context.claim().hints.keeping, witness.frame().at(state)).holds();
    if (!repeated) return kept;
    return logic::logical_and({kept, encoder.some_move(state, [&](const encode::Transition& move) {
                                 return logic::boolean(is_wanted(move));
                               })});
  };
  const std::string move_text = repeated ? "`" + *repeated + "`" : "some move";
  context.require_unless_plain("entry", move_text + " can be made at the end of this play", witness,
                               is_inside(witness.now), Role::method);
  const Situation here = context.anywhere();
  context.require("recurrence",
                  repeated
                      ? "wherever " + move_text + " can be made, it can be made so as to be possible again"
                      : "in every state of a play from this start, there is a move",
                  here.assuming(is_inside(here.now)),
                  encoder.some_move(here.now,
                                    [&](const encode::Transition& move) {
                                      return is_wanted(move) ? is_inside(move.next) : logic::boolean(false);
                                    }),
                  Role::method);
}

void contrary_result_rule(Context& context) {
  const Situation witness = require_witness_play(context);
  context.require("result", "by the lemmas, the result in this position is not the claimed one", witness,
                  known_to_fail(context, witness), Role::method);
}

void unreachable_rule(Context& context) {
  model::Claim unreached = context.claim();
  context.require_unless_plain("iff", "the claim says that it is reachable in this instance",
                               context.nothing_known(),
                               context.encoder().condition(unreached.exactly_when, {}).holds(), Role::method);
  unreached.form = model::Form::never;
  require_always(context, unreached);
}

}  // namespace pagoda::rules
