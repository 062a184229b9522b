#include "logic/binder.hpp"
#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "rules/choices.hpp"
#include "rules/distance.hpp"
#include "rules/plans.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

namespace {

Term is_goal(Context& context, const Situation& situation) {
  return context.encoder().encode(*context.claim().subject, situation.frame()).term();
}

// True if the claim has no count.
Term is_within_count(Context& context, const Term& moves) {
  if (!context.claim().count) return logic::boolean(true);
  const Encoded count = context.encoder().encode(*context.claim().count, {});
  return logic::logical_and({count.defined, logic::less_equal(moves, count.term())});
}

// The goal has a value wherever a play may pass.
void require_clean_states(Context& context, const Term& when, bool tries_any_move) {
  const model::ExprPtr& goal = context.claim().subject;
  require_defined(context, goal, Role::claim);
  if (!tries_any_move && !model::reads_of(context.spec(), goal).stuck) return;
  const Situation here = context.anywhere().assuming(when);
  context.require_unless_plain("moves", "no move faults", here, context.encoder().no_move_faults(here.now),
                               Role::method);
}

void require_some_start(Context& context, const Term& when,
                        const std::function<Term(const Situation&)>& suits) {
  Situation chosen = context.in_scope();
  chosen.start = chosen.now = context.start();
  context.require("first start", "every instance has a start to set out from",
                  context.in_scope().assuming(when),
                  logic::exists(open_start_variables(context.spec(), *chosen.now),
                                logic::logical_and({context.encoder().is_start(chosen.now), suits(chosen)})),
                  Role::method);
}

// Requires some start to satisfy the condition. From here on only such starts are meant.
void set_out_from(Context& context, const Term& when, const model::ExprPtr& condition) {
  const auto suits = [&](const Situation& start) {
    return context.encoder().condition(condition, start.frame()).holds();
  };
  require_some_start(context, when, suits);
  context.restrict_starts(suits(context.at_start()));
}

// Some start is on the way, and from each state on the way a move leads to the goal or comes closer to it.
// With a count, each move takes a stride off a distance that is positive until the goal.
class Approach {
 public:
  Approach(Context& context, Term when)
      : context_(context), encoder_(context.encoder()), claim_(context.claim()), when_(std::move(when)) {
    if (claim_.count || !require_ending_lemma(context)) distance_.emplace(context, Distance::Use::way);
  }

  void require_all() {
    require_clean_states(context_, when_, !distance_ || claim_.hints.strategy);
    require_some_start(context_, when_, [&](const Situation& start) {
      const Term near = claim_.count ? logic::less_equal(distance_->at(start), distance_->at_start())
                                     : logic::boolean(true);
      return logic::logical_and({on_the_way(start), is_within_count(context_, logic::integer(0)), near});
    });
    Situation here = context_.anywhere().assuming(when_);
    here = here.assuming(on_the_way(here)).assuming(logic::logical_not(is_goal(context_, here)));
    const Term far =
        claim_.count ? logic::less(logic::integer(0), distance_->at(here)) : logic::boolean(true);
    const Term goes_on = logic::logical_and({encoder_.declared_ending(here.now).defined, far});
    if (!claim_.hints.strategy && !context_.arguments().value("choice")) {
      const Term found = encoder_.some_move(here.now, [&](const encode::Transition& move) {
        Situation after = here;
        after.now = move.next;
        return logic::logical_and({move.defined, advances(here, after)});
      });
      return context_.require("next move", until() + ", there is a move that " + aim(), here,
                              logic::logical_and({goes_on, found}), Role::hint);
    }
    context_.require_unless_plain("not yet", until() + ", there is some way left to go", here, goes_on,
                                  Role::hint);
    const auto require_advance = [&](const std::string& name, const std::string& move,
                                     const Situation& after) {
      context_.require(name, move + " " + aim(), after, advances(here, after), Role::hint);
    };
    const Target target{aim(), [&](const Situation& after) { return advances(here, after); },
                        require_advance};
    if (!claim_.hints.strategy) return require_choices(context_, here, until(), target);
    require_reply(context_, &context_.spec().strategies.at(*claim_.hints.strategy), here, "next move",
                  until(), target, Role::hint);
  }

 private:
  std::string until() const { return "until " + quoted(claim_.subject) + " holds"; }
  std::string aim() const {
    std::string text = distance_ ? "lowers " + distance_->text() : "goes on";
    if (claim_.count && !distance_->stride().is_number(1)) text += " by " + distance_->stride_text();
    return text + (claim_.hints.keeping ? " and keeps " + quoted(claim_.hints.keeping) : "");
  }

  Term on_the_way(const Situation& situation) {
    return logic::logical_and({encoder_.condition(claim_.hints.keeping, situation.frame()).holds(),
                               distance_ ? distance_->admits(situation) : logic::boolean(true)});
  }

  Term comes_closer(const Situation& here, const Situation& after) {
    if (!distance_) return logic::boolean(true);
    if (!claim_.count) return falls(distance_->read(here), distance_->read(after));
    return logic::less_equal(distance_->at(after) + distance_->stride(), distance_->at(here));
  }

  Term advances(const Situation& here, const Situation& after) {
    return logic::logical_or(
        {is_goal(context_, after), logic::logical_and({on_the_way(after), comes_closer(here, after)})});
  }

  Context& context_;
  encode::Encoder& encoder_;
  const model::Claim& claim_;
  Term when_;
  std::optional<Distance> distance_;
};

// No move takes more than a stride off a distance that is too long for one move fewer.
void require_no_shortcut(Context& context, const Term& when) {
  const model::Claim& claim = context.claim();
  const Distance distance(context, Distance::Use::bound);
  const Term zero = logic::integer(0);
  require_defined(context, distance.expr(), Role::hint);
  const Situation at_start = context.at_start().assuming(when);
  const Situation here = context.anywhere().assuming(when);
  context.require("distance at start",
                  distance.text() + " starts too high for fewer than " + quoted(claim.count) + " moves",
                  at_start,
                  logic::logical_and({logic::less_equal(zero, distance.stride()),
                                      logic::less_equal(distance.at_start(), distance.at(at_start))}),
                  Role::hint);
  context.require(
      "distance at goal", distance.text() + " is at most 0 where " + quoted(claim.subject) + " holds",
      here.assuming(is_goal(context, here)), logic::less_equal(distance.at(here), zero), Role::hint);
  for (const Branch& branch : context.branches(here)) {
    context.require(
        "distance " + branch.label,
        "`" + branch.label + "` lowers " + distance.text() + " by at most " + distance.stride_text(),
        branch.after, logic::less_equal(distance.at(here) - distance.stride(), distance.at(branch.after)),
        Role::hint);
  }
}

// From some start, the script leads to the goal.
void require_plan(Context& context, const Term& when, const model::Script& script,
                  const model::ExprPtr& from) {
  const model::Claim& claim = context.claim();
  require_clean_states(context, when, false);
  set_out_from(context, when, from);
  for (const auto& [end, moves] :
       require_script(context, script, context.at_start().assuming(when), {when})) {
    context.require("end", quoted(claim.subject) + " holds at the end of the plan", end,
                    is_goal(context, end), Role::method);
    if (!claim.count) continue;
    context.require("length", "the plan takes at most " + quoted(claim.count) + " moves", end,
                    is_within_count(context, moves), Role::method);
  }
}

// Another claim reaches, in all these instances and soon enough, a state where this one's goal holds too.
void require_reached_by(Context& context, const model::Claim& lemma, const Term& when) {
  const model::Claim& claim = context.claim();
  const bool is_line = lemma.form == model::Form::line;
  if ((lemma.form != model::Form::reachable && !is_line) || (claim.count && !lemma.count))
    throw Unsupported("`" + lemma.name + "` does not show the way");
  encode::Encoder& encoder = context.encoder();
  context.require(
      "covered", "`" + lemma.name + "` covers these instances", context.in_scope().assuming(when),
      logic::logical_and({context.scope_of(lemma), encoder.condition(lemma.exactly_when, {}).term()}),
      Role::method);
  require_clean_states(context, when, false);
  if (is_line) set_out_from(context, when, lemma.from);
  const Situation here = context.anywhere().assuming(when);
  context.require("same goal", quoted(claim.subject) + " holds where `" + lemma.name + "` leads",
                  here.assuming(encoder.condition(lemma.subject, here.frame()).term()),
                  is_goal(context, here), Role::method);
  if (!claim.count) return;
  const Situation at_start = context.at_start().assuming(when);
  context.require("length", "`" + lemma.name + "` takes at most " + quoted(claim.count) + " moves", at_start,
                  is_within_count(context, encoder.encode(*lemma.count, at_start.frame()).term()),
                  Role::method);
}

void require_some_way(Context& context, const Term& when) {
  const model::Hints& hints = context.claim().hints;
  if (const model::Claim* lemma = context.lemma_named_by("reached"))
    return require_reached_by(context, *lemma, when);
  if (const model::Claim* line = context.lemma_named_by("along"))
    return require_plan(context, when, line->line, line->from);
  if (!hints.plan.empty()) return require_plan(context, when, hints.plan, hints.keeping);
  Approach(context, when).require_all();
}

}  // namespace

// It does not rest on `well_formed`, so it shows for itself that nothing on the way faults.
void approach_rule(Context& context) {
  const model::Claim& claim = context.claim();
  require_faultless_starts(context);
  const Encoded when = context.encoder().condition(claim.exactly_when, {});
  context.require_unless_plain("iff", "the condition has a value in every instance", context.in_scope(),
                               when.defined);
  require_some_way(context, when.term());
  // What is left is said of all starts.
  context.restrict_starts(logic::boolean(true));
  if (claim.count) require_no_shortcut(context, when.term());
  if (when.term().is_true()) return;
  const Situation otherwise = context.anywhere().assuming(logic::logical_not(when.term()));
  context.require_unless_plain("moves otherwise", "no move faults in the other instances", otherwise,
                               context.encoder().no_move_faults(otherwise.now), Role::method);
  model::Claim unreached = claim;
  unreached.form = model::Form::never;
  require_always(context, unreached, logic::logical_not(when.term()));
}

}  // namespace pagoda::rules
