#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "rules/statements.hpp"
#include "rules/witness.hpp"

namespace pagoda::rules {

// It does not rest on `well_formed`, so it shows for itself that nothing on the way faults.
void line_rule(Context& context) {
  const model::Claim& claim = context.claim();
  encode::Encoder& encoder = context.encoder();
  const bool tries_other_moves = model::reads_of(context.spec(), claim).stuck;
  const auto require_stuck_defined = [&](const Situation& situation) {
    if (!tries_other_moves) return;
    context.require_unless_plain("other moves", "no other move faults there", situation,
                                 encoder.no_move_faults(situation.now), Role::method);
  };
  require_faultless_starts(context);
  require_stuck_defined(context.at_start());
  restrict_to_from(context);
  Situation here = context.at_start();
  for (const model::MoveCall& call : claim.line) {
    const std::string text = model::quote(call.span);
    encode::Values arguments;
    for (const auto& argument : call.arguments) {
      const Encoded one = encoder.encode(*argument, here.frame());
      context.require_unless_plain("argument", "the arguments of `" + text + "` have values", here,
                                   one.defined);
      arguments.push_back(one.value);
    }
    here = require_move(context, here, call.move, arguments, text);
    require_stuck_defined(here);
  }
  if (claim.subject) {
    context.require("end", quoted(claim.subject) + " holds after the last move", here,
                    encoder.encode(*claim.subject, here.frame()).holds());
  }
}

}  // namespace pagoda::rules
