#include <fmt/core.h>

#include <algorithm>

#include "elaborate/elaborator.hpp"
#include "elaborate/memory.hpp"
#include "elaborate/substitution.hpp"
#include "syntax/spelling.hpp"

namespace pagoda::elaborate {

using model::Form;

model::Verdict Elaborator::expectation(const syntax::Name& word) {
  if (word.text == "proved") return model::Verdict::proved;
  if (word.text == "checked") return model::Verdict::checked;
  if (word.text == "refuted") return model::Verdict::refuted;
  fail(word.span, fmt::format("expected `proved`, `checked` or `refuted`, but found `{}`", word.text),
       syntax::did_you_mean(word.text, {"proved", "checked", "refuted"}));
}

using syntax::Declaration;

void Elaborator::strategy(const Declaration& written) {
  strategies_.declare(written.name, spec_.strategies.size());
  if (!written.player && spec_.players) {
    fail(written.name.span, "in a game of two players, a strategy says whose it is",
         fmt::format("write `strategy {} for PLAYER {{ ... }}`", written.name.text));
  }
  if (!written.player && !written.memory.empty())
    fail(written.memory.front().name.span, "with one player, a strategy has no memory", "write a `plan`");
  model::Strategy result{written.name.text, written.player ? player(*written.player) : 0, {}, written.span};
  MemoryScope memory(spec_, terms_);
  for (const Declaration& each : written.memory) result.memory.push_back(memory.declare(each));
  terms_.place = {access::rules, "a strategy"};
  for (const syntax::StrategyRule& each : written.rules) {
    const Scope::Frame frame(terms_.scope);
    model::StrategyRule& rule = result.rules.emplace_back();
    rule.span = each.span;
    if ((each.after || each.is_pair) && !written.player)
      fail(each.span, "with one player, there is no move to answer");
    if (each.after) rule.after = pattern(*each.after);
    rule.condition = terms_.optional(each.condition, bool_type);
    if (each.play.word.text != "any" || moves_.has("any")) rule.play = move_call(each.play);
    rule.is_pair = each.is_pair;
    if (rule.is_pair && !rule.play) fail(each.play.span, "`pair` names a move", "write `after m play any`");
    rule.stores = memory.stores(each.stores);
  }
  spec_.strategies.push_back(std::move(result));
}

// The names hold values that were in their domains before the move, so only their types are kept.
model::MovePattern Elaborator::pattern(const syntax::Pattern& written) {
  model::MovePattern result{moves_.find(written.move), {}};
  const std::vector<Binder>& arguments = spec_.moves[result.move].arguments;
  const std::vector<size_t> widths = written.arguments.size() == arguments.size()
                                         ? std::vector<size_t>(arguments.size(), 1)
                                         : tuple_widths(arguments);
  if (!written.arguments.empty() && written.arguments.size() != widths.size()) {
    fail(written.move.span, fmt::format("the move `{}` has {}, not {}", written.move.text,
                                        counted(arguments.size(), "argument"), written.arguments.size()));
  }
  terms_.require_distinct(written.arguments);
  Substitution earlier(spec_);
  for (size_t i = 0; i < written.arguments.size(); ++i) {
    const syntax::Name& name = written.arguments[i];
    Tuple parts;
    while (parts.size() < widths[i]) {
      const Binder& argument = arguments[result.arguments.size()];
      const DomainPtr values = whole_domain(argument.domain->type, name.span);
      result.arguments.push_back(
          widths[i] == 1
              ? terms_.bind(name, values)
              : terms_.typing.fresh_binder(name_of_part(name.text, parts.size(), widths[i]), values));
      terms_.rebind_argument(name, argument, result.arguments.back(), earlier);
      parts.push_back(make_local(result.arguments.back(), name.span));
    }
    if (parts.size() > 1) terms_.scope.bind(name, Symbol{Symbol::Kind::tuple, 0, nullptr, name.span, parts});
  }
  return result;
}

model::MoveCall Elaborator::move_call(const syntax::Node& node) {
  const size_t move = moves_.find(node.word);
  if (node.primed || node.kind == syntax::Node::Kind::fold)
    fail(node.span, "expected a move and its arguments");
  return {move,
          terms_.arguments(node, spec_.moves[move].arguments, fmt::format("the move `{}`", node.word.text)),
          node.span};
}

void Elaborator::claim(const Declaration& written) {
  if (written.name.text == "well_formed") {
    well_formed(written);
    return;
  }
  const syntax::Claim& parts = written.claim;
  model::Claim result;
  result.name = written.name.text;
  result.form = parts.kind;
  result.span = written.span;
  result.statement = parts.statement;
  result.restriction = condition(parts.restriction, {access::none, "`for`"});
  form_or_question(parts, result);
  if (parts.stealing) result.stealing = stealing(*parts.stealing, result);
  result.hints = hints(parts, result);
  use_instances(parts, result);
  if (parts.expected) result.expected = expectation(*parts.expected);
  claims_.declare(written.name, spec_.claims.size());
  spec_.claims.push_back(std::move(result));
}

void Elaborator::well_formed(const Declaration& written) {
  if (!written.claim.form.text.empty()) {
    fail(written.name.span, "every spec has the claim `well_formed` already",
         "choose another name, or state only its verdict: `claim well_formed expect proved`");
  }
  if (well_formed_stated_) fail(written.name.span, "the claim `well_formed` is declared twice");
  well_formed_stated_ = true;
  model::Claim& result = spec_.claims[0];
  result.span = written.span;
  result.hints = hints(written.claim, result);
  use_instances(written.claim, result);
  if (written.claim.expected) result.expected = expectation(*written.claim.expected);
}

void Elaborator::form(const syntax::Claim& written, model::Claim& result) {
  if (written.player) result.player = player(*written.player);
  if (written.strategy) result.strategy = strategy_for(*written.strategy, result);
  if (written.other) isomorphism(written, result);
  if (written.subject) {
    const Scope::Frame frame(terms_.scope);
    if (written.after) result.after = pattern(*written.after);
    result.subject = subject(*written.subject, result.form);
  }
  result.from = condition(written.from, {access::claims, "`from`"});
  terms_.place.description = "a `line`";
  result.line = script(written.line);
  const bool of_instance = is_in(result.form, std::vector{Form::reachable, Form::exactly, Form::greatest,
                                                          Form::least, Form::plays, Form::cheapest});
  const Access allowed = of_instance ? access::none : access::claims;
  result.exactly_when = condition(written.exactly_when, {allowed, "the condition after `iff`"});
  terms_.place.description = "this count";
  if (written.count) {
    const bool is_amount =
        is_in(result.form, std::vector{Form::greatest, Form::least, Form::cheapest, Form::value});
    result.count = terms_.typing.as(terms_.expression(*written.count),
                                    is_amount ? model::Sort::number : model::Sort::integer);
    if (result.form == Form::greatest || result.form == Form::least) {
      result.subject = beside(result.subject, result.count);
      result.count = beside(result.count, result.subject);
    }
  }
  result.count_is_exact = written.count_is_exact;
}

ExprPtr Elaborator::subject(const syntax::Node& node, Form form) {
  terms_.place = {form == Form::step ? access::all : access::claims, "this kind of claim"};
  const model::Sort sort = row_of(form).subject;
  // The subject of a form that has none after its word is the condition of a clause.
  ExprPtr subject =
      terms_.typing.as(sort == model::Sort::any ? terms_.comparable(node) : terms_.expression(node),
                       sort == model::Sort::special ? model::Sort::boolean : sort);
  terms_.footprints.of(subject);
  return subject;
}

model::Hints Elaborator::hints(const syntax::Claim& written, const model::Claim& claim) {
  model::Hints result;
  if (!written.way.empty()) way_to_goal(written.way, result);
  const MemoryScope memory(
      spec_, terms_,
      claim.strategy ? spec_.strategies[*claim.strategy].memory : std::vector<model::Variable>());
  if (claim.form == Form::value && written.keeping) {
    terms_.place = {access::claims, "a hint"};
    result.keeping = terms_.expression(*written.keeping);
    if (!is_number(result.keeping->type) && result.keeping->type != bool_type)
      terms_.typing.mismatch(result.keeping, "a number or a condition", int_type);
  } else {
    result.keeping = condition(written.keeping, {access::claims, "a hint"});
  }
  for (const syntax::Node& part : written.measure) {
    const ExprPtr& measure = result.measure.emplace_back(terms_.expression(part));
    if (!is_number(measure->type) && !measure->type.is_collection())
      terms_.typing.mismatch(measure, "a number, a bag or a sequence", int_type);
  }
  for (const syntax::Name& lemma : written.lemmas) {
    if (lemma.text == claim.name) fail(lemma.span, "a claim cannot use itself as a lemma");
    const size_t index = claims_.find(lemma);
    if (!is_in(index, result.lemmas)) result.lemmas.push_back(index);
  }
  return result;
}

size_t Elaborator::strategy_for(const syntax::Name& name, const model::Claim& claim) const {
  const size_t index = strategies_.find(name);
  const size_t owner = spec_.strategies[index].player;
  if (row_of(claim.form).about == model::FormRow::About::player && owner != claim.player) {
    const std::vector<std::string>& names = spec_.enumerations[spec_.players.value_or(0)].members;
    fail(name.span,
         fmt::format("`{}` is a strategy for {}, not for {}", name.text, names[owner], names[claim.player]));
  }
  return index;
}

// Rules may follow a claim, so this waits for the end of the spec.
void Elaborator::check_fits_game(const model::Claim& claim) const {
  if (row_of(claim.form).about == model::FormRow::About::results) terms_.player_type(claim.statement);
  if (claim.form == Form::value && !spec_.payoff)
    fail(claim.statement, "`value` needs a payoff", "declare what the first player gets: `payoff E`");
  if (claim.form != Form::grundy) return;
  if (spec_.payoff)
    fail(claim.statement, "a game with a `payoff` has no Grundy values", "claim `value is K`");
  if (spec_.has_extra_turns)
    fail(claim.statement, "`grundy` needs the players to alternate, but a move has `again`",
         "claim `losing iff P` instead");
  if (!spec_.impartial) {
    fail(claim.statement, "`grundy` needs an impartial game",
         "no move may have `by`, and the rules may not use `win` or `turn`");
  }
  const bool normal_play = std::ranges::all_of(
      spec_.stuck_rules, [](const auto& rule) { return rule.outcome == model::Outcome::loss; });
  if (!normal_play || !spec_.end_rules.empty()) {
    fail(claim.statement, "`grundy` needs `stuck loses` and no `draw` rule", "claim `losing iff P` instead");
  }
}

}  // namespace pagoda::elaborate
