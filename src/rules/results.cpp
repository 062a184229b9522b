#include "rules/results.hpp"

#include "model/describe.hpp"
#include "rules/catalogue.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

bool is_at_start(const Situation& situation) {
  return situation.scene.first_is_start && situation.scene.plies.empty();
}

// For `losing iff` and `grundy`: where they say that the player to move loses.
Encoded claimed_loss(Context& context, const model::Claim& claim, const Situation& situation) {
  Encoded subject = context.encoder().encode(*claim.subject, situation.frame());
  if (claim.form == model::Form::grundy) subject.value = logic::equal(subject.term(), logic::integer(0));
  return subject;
}

Term achieves_by(Context& context, const model::Claim& lemma, const Situation& situation, const Aim& aim) {
  using model::Form;
  if (lemma.form == Form::losing_iff || lemma.form == Form::grundy) {
    return logic::not_equal(claimed_loss(context, lemma, situation).term(),
                            situation.now->has_the_move(aim.player));
  }
  const bool tells = row_of(lemma.form).about == model::FormRow::About::player || lemma.form == Form::drawn;
  if (!tells || !is_at_start(situation)) return logic::boolean(false);
  const Term from = context.encoder().condition(lemma.from, situation.frame()).holds();
  const Term when = context.encoder().condition(lemma.exactly_when, situation.frame()).term();
  if (lemma.form == Form::drawn) return aim.must_win ? logic::boolean(false) : from;
  if (lemma.player == aim.player) {
    return aim.must_win && lemma.form != Form::wins ? logic::boolean(false)
                                                    : logic::logical_and({from, when});
  }
  // To lack a win by one strategy, or in so many moves, is not to lack a win.
  if (aim.must_win || lemma.form != Form::wins || lemma.strategy || lemma.count) return logic::boolean(false);
  return logic::logical_and({from, logic::logical_not(when)});
}

// Some lemma wins from each start in no more moves than the claim allows.
void require_quick_win(Context& context) {
  const model::Claim& claim = context.claim();
  restrict_to_from(context);
  const Situation at_start = context.at_start();
  const Encoded allowed = context.encoder().encode(*claim.count, at_start.frame());
  Terms ways;
  for (const model::Claim* lemma : context.lemmas()) {
    if (lemma->form != model::Form::wins || !lemma->count) continue;
    const Term needed = context.encoder().encode(*lemma->count, at_start.frame()).term();
    const Term wins = achieves_by(context, *lemma, at_start, {claim.player, true});
    ways.push_back(
        logic::logical_and({wins, context.scope_of(*lemma), logic::less_equal(needed, allowed.term())}));
  }
  context.require("count", "by the lemmas, " + quoted(claim.count) + " moves are enough to win", at_start,
                  logic::logical_and({allowed.defined, logic::logical_or(ways)}), Role::method);
}

}  // namespace

Term Aim::met_by(const encode::Ending& ending, const encode::State& state) const {
  const Term mine = state.has_the_move(player);
  return must_win ? logic::conditional(mine, ending.win, ending.loss)
                  : logic::logical_not(logic::conditional(mine, ending.loss, ending.win));
}

Term known_to_achieve(Context& context, const Situation& situation, const Aim& aim) {
  return logic::logical_or(mapped(context.lemmas(), [&](const model::Claim* lemma) {
    return logic::logical_and({context.scope_of(*lemma), achieves_by(context, *lemma, situation, aim)});
  }));
}

Term known_to_fail(Context& context, const Situation& situation) {
  using model::Form;
  const model::Claim& claim = context.claim();
  const auto achieves = [&](size_t player, bool must_win) {
    return known_to_achieve(context, situation, {player, must_win});
  };
  if (claim.form == Form::losing_iff || claim.form == Form::grundy) {
    const Encoded loses = claimed_loss(context, claim, situation);
    const Term second_is_to_lose = logic::equal(loses.term(), situation.now->second);
    return logic::logical_and(
        {loses.defined, logic::conditional(second_is_to_lose, achieves(1, false), achieves(0, false))});
  }
  if (!is_at_start(situation)) throw Unsupported("the claim speaks only of starts");
  const Term from = context.encoder().condition(claim.from, situation.frame()).holds();
  if (claim.form == Form::drawn) {
    return logic::logical_and({from, logic::logical_or({achieves(0, true), achieves(1, true)})});
  }
  const Encoded when = context.encoder().condition(claim.exactly_when, situation.frame());
  const bool is_plain = claim.form == Form::wins && !claim.strategy && !claim.count;
  return logic::logical_and(
      {from, when.defined,
       logic::conditional(when.term(), achieves(1 - claim.player, claim.form != Form::wins),
                          is_plain ? achieves(claim.player, true) : logic::boolean(false))});
}

Term require_winning_condition(Context& context) {
  restrict_to_from(context);
  const Situation at_start = context.at_start();
  const Encoded when = context.encoder().condition(context.claim().exactly_when, at_start.frame());
  context.require_unless_plain("iff", "the condition has a value at every start", at_start, when.defined);
  return when.term();
}

void known_result_rule(Context& context) {
  using model::Form;
  const model::Claim& claim = context.claim();
  if (claim.strategy) throw Unsupported("the lemmas say who wins, but not how");
  if (claim.count) return require_quick_win(context);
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
