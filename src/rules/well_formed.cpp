#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

// The first fault of any play comes in a state that was reached without one. So that state fits its domains
// and satisfies the lemmas, while nothing is assumed of the move or of what it stores.
void well_formed_rule(Context& context) {
  for (const model::Claim* lemma : context.lemmas()) {
    if (!model::is_safety(lemma->form) || model::reads_of(context.spec(), lemma->subject).stuck) {
      throw Unsupported("`" + lemma->name + "` means nothing until the moves are known not to fault");
    }
  }
  require_faultless_starts(context);

  encode::Encoder& encoder = context.encoder();
  const Situation here = context.anywhere();
  const encode::Ending declared = encoder.declared_ending(here.now);
  context.require_unless_plain("end rules", "the `win` and `draw` rules do not fault", here,
                               declared.defined);
  for (size_t move = 0; move < context.spec().moves.size(); ++move) {
    const std::string& name = context.spec().moves[move].name;
    const auto attempts = encoder.attempts(here.now, move, {}, stem_of(context.spec().moves[move], here));
    context.require_unless_plain("arguments of " + name,
                                 "the domains of the arguments of `" + name + "` do not fault", here,
                                 attempts.defined);
    for (const encode::Transition& one : attempts.cases) {
      Situation trying = here.assuming(one.offered);
      trying.scene.plies.push_back({{logic::boolean(true), move, one.arguments}});
      context.require_unless_plain("loops of " + name,
                                   "each round of a loop in `" + name + "` does just what it would do alone",
                                   trying, one.exact, Role::method);
      context.require("move " + name, "`" + name + "` never faults", trying, one.defined);
    }
  }
  const Term stuck_rules_defined = encoder.stuck_ending(here.now).defined;
  if (stuck_rules_defined.is_true()) return;
  context.require("stuck rules", "the `stuck` rules do not fault",
                  here.assuming(logic::logical_not(declared.applies)).assuming(encoder.stuck(here.now)),
                  stuck_rules_defined);
}

}  // namespace pagoda::rules
