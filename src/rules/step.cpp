#include "rules/catalogue.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

namespace {

std::string effect_wording(const model::Claim& claim) {
  const std::string subject = quoted(claim.subject);
  switch (claim.form) {
    case model::Form::invariant: return "leaves " + subject + " as it was";
    case model::Form::decreases: return "lowers " + subject;
    case model::Form::increases: return "raises " + subject;
    case model::Form::nonincreasing: return "never raises " + subject;
    case model::Form::nondecreasing: return "never lowers " + subject;
    default: return "satisfies " + subject;
  }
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
