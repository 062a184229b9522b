#include "rules/catalogue.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

namespace {

std::string effect_wording(const model::Claim& claim) {
  const std::string subject = quoted(claim.subject);
  if (claim.form == model::Form::invariant) return "leaves " + subject + " as it was";
  const auto [direction, is_strict] = row_of(claim.form).trend;
  if (direction == 0) return "satisfies " + subject;
  if (is_strict) return (direction < 0 ? "lowers " : "raises ") + subject;
  return (direction < 0 ? "never raises " : "never lowers ") + subject;
}

}  // namespace

void step_rule(Context& context) {
  const model::Claim& claim = context.claim();
  const bool is_quantity = claim.form != model::Form::step;
  if (is_quantity) require_defined(context, claim.subject, Role::claim);
  const auto only = claim.after ? std::optional(claim.after->move) : std::nullopt;
  for (const Branch& branch : context.branches(context.anywhere(), only)) {
    const Encoded claimed = statement(context, claim, branch.after);
    if (!is_quantity) {
      context.require_unless_plain("value on " + branch.label,
                                   quoted(claim.subject) + " has a value on `" + branch.label + "`",
                                   branch.after, claimed.defined);
    }
    context.require("move " + branch.label, "`" + branch.label + "` " + effect_wording(claim),
                    branch.after.assuming(worth_assuming(claimed.defined)), claimed.term());
  }
}

}  // namespace pagoda::rules
