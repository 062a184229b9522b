#include "rules/catalogue.hpp"
#include "rules/measure.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

namespace {

// The moves left are the claimed count less what the measure has lost since the start. Each move takes at
// least one of them, or exactly one, and none is made without one to take.
void require_move_count(Context& context) {
  const model::Claim& claim = context.claim();
  const Measure measure(context);
  measure.require_single();
  require_defined(context, measure.parts()[0], Role::hint);
  const Situation at_start = context.at_start();
  const Encoded count = context.encoder().encode(*claim.count, at_start.frame());
  const Term zero = logic::integer(0);
  context.require("count", quoted(claim.count) + " is not negative", at_start,
                  logic::logical_and({count.defined, logic::less_equal(zero, count.term())}));

  const Term allowance = count.term() - measure.read(at_start.frame()).parts[0];
  Situation here = context.anywhere();
  const Encoded before = value_of(context, measure.parts()[0], here.frame());
  const Term left = allowance + before.term();
  here = here.assuming(before.defined);
  for (const Branch& branch : context.branches(here)) {
    const Encoded after = value_of(context, measure.parts()[0], branch.after.frame());
    const Term lowered = before.term() - logic::integer(1);
    context.require(
        "measure " + branch.label,
        "`" + branch.label + "` lowers " + measure.text() + (claim.count_is_exact ? " by exactly 1" : ""),
        branch.after.assuming(after.defined),
        claim.count_is_exact ? logic::equal(after.term(), lowered) : logic::less_equal(after.term(), lowered),
        Role::hint);
    context.require("room for " + branch.label,
                    "`" + branch.label + "` is possible only while " + measure.text() +
                        " has fallen by less than " + quoted(claim.count),
                    branch.after, logic::less(zero, left), Role::hint);
  }
  if (!claim.count_is_exact) return;
  context.require("end", "play is over only once " + measure.text() + " has fallen by " + quoted(claim.count),
                  here.assuming(context.encoder().stuck(here.now)), logic::less_equal(left, zero),
                  Role::hint);
}

}  // namespace

void descent_rule(Context& context) {
  if (context.claim().count) {
    require_move_count(context);
  } else {
    require_termination(context);
  }
  if (context.claim().form == model::Form::finally) require_always(context, context.claim());
}

}  // namespace pagoda::rules
