#include "rules/catalogue.hpp"
#include "rules/results.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

void known_result_rule(Context& context) {
  using model::Form;
  const model::Claim& claim = context.claim();
  if (claim.strategy || claim.count) throw Unsupported("the lemmas say who wins, but not how or how soon");
  if (claim.form == Form::losing_iff) {
    require_defined(context, claim.subject, Role::claim);
    const Situation here = context.anywhere();
    const Term first_wins =
        logic::equal(value_of(context, claim.subject, here.frame()).term(), here.now->second);
    return context.require("result", "the lemmas give the same winner in every state", here,
                           logic::conditional(first_wins, known_to_achieve(context, here, {0, true}),
                                              known_to_achieve(context, here, {1, true})),
                           Role::method);
  }
  const Term when = require_winning_condition(context);
  const Situation at_start = context.at_start();
  const auto require_aim = [&](const Term& where, const Aim& aim) {
    if (where.is_false()) return;
    const std::string result =
        player_name(context.spec(), aim.player) + (aim.must_win ? " wins" : " never loses");
    context.require(result, "each such start is one from which, by the lemmas, " + result,
                    at_start.assuming(where), known_to_achieve(context, at_start, aim), Role::method);
  };
  require_aim(when, {claim.player, claim.form == Form::wins});
  require_aim(claim.form == Form::drawn ? when : logic::logical_not(when),
              {1 - claim.player, claim.form == Form::never_loses});
}

}  // namespace pagoda::rules
