#include "rules/catalogue.hpp"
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

}  // namespace pagoda::rules
