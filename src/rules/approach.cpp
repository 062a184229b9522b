#include "logic/binder.hpp"
#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "rules/measure.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {

namespace {

// Some start is on the way, and from each state on the way a move leads to the goal or comes closer to it.
class Approach {
 public:
  Approach(Context& context, Term when)
      : context_(context), encoder_(context.encoder()), claim_(context.claim()), when_(std::move(when)) {
    if (claim_.count || !require_ending_lemma(context)) measure_.emplace(context);
    if (claim_.count) measure_->require_single();
  }

  void require_all() {
    require_defined(context_, claim_.subject, Role::claim);
    const Situation here = context_.anywhere().assuming(when_);
    if (model::reads_of(context_.spec(), claim_.subject).stuck ||
        context_.lemma_named_by("ends") != nullptr) {
      context_.require_unless_plain("moves", "no move faults", here, encoder_.no_move_faults(here.now),
                                    Role::method);
    }
    require_first_start();
    require_next_move(here.assuming(on_the_way(here)).assuming(logic::logical_not(is_goal(here))));
    if (claim_.count) require_no_shortcut(here);
  }

 private:
  Term is_goal(const Situation& situation) {
    return encoder_.encode(*claim_.subject, situation.frame()).term();
  }
  Term distance(const Situation& situation) { return measure_->read(situation.frame()).parts[0]; }

  Term on_the_way(const Situation& situation) {
    return logic::logical_and({encoder_.condition(claim_.hints.keeping, situation.frame()).holds(),
                               measure_ ? measure_->read(situation.frame()).defined : logic::boolean(true)});
  }

  void require_first_start() {
    Situation chosen = context_.in_scope();
    chosen.start = chosen.now = context_.start();
    Terms wanted{encoder_.is_start(chosen.now), on_the_way(chosen)};
    if (claim_.count) {
      const Encoded count = encoder_.encode(*claim_.count, {});
      wanted.push_back(logic::logical_and({count.defined, logic::less_equal(logic::integer(0), count.term()),
                                           logic::less_equal(distance(chosen), count.term())}));
    }
    context_.require(
        "first start", "every instance has a start to set out from", context_.in_scope().assuming(when_),
        logic::exists(open_start_variables(context_.spec(), *chosen.now), logic::logical_and(wanted)),
        Role::method);
  }

  void require_next_move(const Situation& here) {
    const Term found = encoder_.some_move(here.now, [&](const encode::Transition& move) {
      Situation after = here;
      after.now = move.next;
      const Term closer = measure_ ? falls(measure_->read(here.frame()), measure_->read(after.frame()))
                                   : logic::boolean(true);
      return logic::logical_and(
          {move.defined,
           logic::logical_or({is_goal(after), logic::logical_and({on_the_way(after), closer})})});
    });
    const Term far = claim_.count ? logic::less(logic::integer(0), distance(here)) : logic::boolean(true);
    context_.require("next move",
                     "until " + quoted(claim_.subject) + " holds, there is a move" +
                         (measure_ ? " that lowers " + measure_->text() : ""),
                     here, logic::logical_and({encoder_.declared_ending(here.now).defined, found, far}),
                     Role::hint);
  }

  void require_no_shortcut(const Situation& here) {
    require_defined(context_, measure_->parts()[0], Role::hint);
    const Situation at_start = context_.at_start().assuming(when_);
    context_.require(
        "distance at start", measure_->text() + " starts at " + quoted(claim_.count) + " or more", at_start,
        logic::less_equal(encoder_.encode(*claim_.count, {}).term(), distance(at_start)), Role::hint);
    context_.require(
        "distance at goal", measure_->text() + " is at most 0 where " + quoted(claim_.subject) + " holds",
        here.assuming(is_goal(here)), logic::less_equal(distance(here), logic::integer(0)), Role::hint);
    for (const Branch& branch : context_.branches(here)) {
      context_.require("distance " + branch.label,
                       "`" + branch.label + "` lowers " + measure_->text() + " by at most 1", branch.after,
                       logic::less_equal(distance(here) - logic::integer(1), distance(branch.after)),
                       Role::hint);
    }
  }

  Context& context_;
  encode::Encoder& encoder_;
  const model::Claim& claim_;
  Term when_;
  std::optional<Measure> measure_;
};

// Another claim reaches, in all these instances, a state where this one's goal holds too.
void require_reached_by(Context& context, const model::Claim& lemma, const Term& when) {
  const model::Claim& claim = context.claim();
  if (lemma.form != model::Form::reachable || claim.count)
    throw Unsupported("`" + lemma.name + "` does not show the way");
  encode::Encoder& encoder = context.encoder();
  context.require(
      "covered", "`" + lemma.name + "` covers these instances", context.in_scope().assuming(when),
      logic::logical_and({context.scope_of(lemma), encoder.condition(lemma.exactly_when, {}).term()}),
      Role::method);
  require_defined(context, claim.subject, Role::claim);
  const Situation here = context.anywhere().assuming(when);
  const bool tries_moves = model::reads_of(context.spec(), claim.subject).stuck;
  context.require("same goal", quoted(claim.subject) + " holds where " + quoted(lemma.subject) + " does",
                  here.assuming(encoder.encode(*lemma.subject, here.frame()).term()),
                  logic::logical_and({encoder.encode(*claim.subject, here.frame()).term(),
                                      tries_moves ? encoder.no_move_faults(here.now) : logic::boolean(true)}),
                  Role::method);
}

}  // namespace

// It does not rest on `well_formed`, so it shows for itself that nothing on the way faults.
void approach_rule(Context& context) {
  const model::Claim& claim = context.claim();
  require_faultless_starts(context);
  const Encoded when = context.encoder().condition(claim.exactly_when, {});
  context.require_unless_plain("iff", "the condition has a value in every instance", context.in_scope(),
                               when.defined);
  if (const model::Claim* lemma = context.lemma_named_by("reached")) {
    require_reached_by(context, *lemma, when.term());
  } else {
    Approach(context, when.term()).require_all();
  }
  if (when.term().is_true()) return;
  const Situation otherwise = context.anywhere().assuming(logic::logical_not(when.term()));
  context.require_unless_plain("moves otherwise", "no move faults in the other instances", otherwise,
                               context.encoder().no_move_faults(otherwise.now), Role::method);
  model::Claim unreached = claim;
  unreached.form = model::Form::never;
  require_always(context, unreached, logic::logical_not(when.term()));
}

}  // namespace pagoda::rules
