#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "rules/plans.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

// It does not rest on `well_formed`, so it shows for itself that nothing on the way faults.
void line_rule(Context& context) {
  const model::Claim& claim = context.claim();
  encode::Encoder& encoder = context.encoder();
  const Demands demands{.reads_stuck = model::reads_of(context.spec(), claim).stuck};
  require_faultless_starts(context);
  if (demands.reads_stuck) require_stuck_defined(context, context.at_start());
  restrict_to_from(context);
  const Situation at_start = context.at_start();
  for (const auto& [here, moves] : require_script(context, claim.line, at_start, demands)) {
    if (claim.subject) {
      context.require("end", quoted(claim.subject) + " holds after the last move", here,
                      encoder.encode(*claim.subject, here.frame()).holds());
    }
    if (!claim.count) continue;
    const Encoded most = encoder.encode(*claim.count, at_start.frame());
    context.require("length", "the line takes at most " + quoted(claim.count) + " moves", here,
                    logic::logical_and({most.defined, logic::less_equal(moves, most.term())}));
  }
}

}  // namespace pagoda::rules
