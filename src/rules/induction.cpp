#include "rules/catalogue.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

namespace {

constexpr int max_induction_depth = 8;

std::string wording_of(const model::Claim& claim) {
  const std::string subject = quoted(claim.subject);
  if (claim.form == model::Form::finally) return "if play is over then " + subject + " holds";
  return subject + (claim.form == model::Form::never ? " is false" : " holds");
}

void require_statement(Context& context, const model::Claim& claim, const Situation& situation,
                       const std::string& name, const std::string& meaning) {
  const Encoded claimed = statement(context, claim, situation);
  context.require_unless_plain("value: " + name, quoted(claim.subject) + " has a value there", situation,
                               claimed.defined);
  context.require(name, meaning, situation.assuming(worth_assuming(claimed.defined)), claimed.term());
}

Situation assuming_statement(Context& context, const model::Claim& claim, const Situation& situation) {
  return situation.assuming(statement(context, claim, situation).holds());
}

}  // namespace

void require_always(Context& context, const model::Claim& claim, const Term& when) {
  const int depth = context.arguments().number("depth", 1, 0, max_induction_depth);
  const std::string wording = wording_of(claim);
  Situation here = context.anywhere().assuming(when);
  if (depth == 0) {
    const Encoded claimed = statement(context, claim, here);
    if (claim.form == model::Form::finally) {
      return require_statement(context, claim, here, "any state", "in any state, " + wording);
    }
    require_defined(context, claim.subject, Role::claim);
    return context.require("any state", wording + " in any state that the domains and lemmas allow",
                           here.assuming(worth_assuming(claimed.defined)), claimed.term());
  }

  Situation early = context.at_start().assuming(when);
  require_statement(context, claim, early, "start", "at the start, " + wording);
  for (int made = 1; made < depth; ++made) {
    early = context.after_any_move(assuming_statement(context, claim, early));
    const std::string name = "after move " + std::to_string(made);
    require_statement(context, claim, early, name, name + ", " + wording);
    here = context.after_any_move(assuming_statement(context, claim, here));
  }
  const std::string before =
      depth == 1 ? " before `" : " in the last " + std::to_string(depth) + " states before `";
  for (const Branch& branch : context.branches(assuming_statement(context, claim, here))) {
    require_statement(context, claim, branch.after, "move " + branch.label,
                      "if " + wording + before + branch.label + "`, the same is true after it");
  }
}

void initially_rule(Context& context) {
  const Situation at_start = context.at_start();
  const Encoded claimed = statement(context, context.claim(), at_start);
  const std::string subject = quoted(context.claim().subject);
  context.require_unless_plain("value", subject + " has a value at the start", at_start, claimed.defined);
  context.require("start", subject + " holds at the start",
                  at_start.assuming(worth_assuming(claimed.defined)), claimed.term());
}

void induction_rule(Context& context) { require_always(context, context.claim()); }

}  // namespace pagoda::rules
