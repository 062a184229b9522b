#include "rules/catalogue.hpp"
#include "rules/results.hpp"
#include "rules/witness.hpp"

namespace pagoda::rules {

void contrary_result_rule(Context& context) {
  const Situation witness = require_witness_play(context);
  context.require("result", "by the lemmas, the result in this position is not the claimed one", witness,
                  known_to_fail(context, witness), Role::method);
}

}  // namespace pagoda::rules
