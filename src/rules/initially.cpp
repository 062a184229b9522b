#include "rules/catalogue.hpp"
#include "rules/statements.hpp"

namespace pagoda::rules {

void initially_rule(Context& context) {
  const Situation at_start = context.at_start();
  const Encoded claimed = statement(context, context.claim(), at_start);
  const std::string subject = quoted(context.claim().subject);
  context.require_unless_plain("value", subject + " has a value at the start", at_start, claimed.defined);
  context.require("start", subject + " holds at the start",
                  at_start.assuming(worth_assuming(claimed.defined)), claimed.term());
}

}  // namespace pagoda::rules
