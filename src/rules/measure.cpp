#include "rules/measure.hpp"

#include "model/describe.hpp"
#include "rules/catalogue.hpp"
#include "rules/statements.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

// The moves left are the claimed count less what the measure has lost since the start. Each move takes at
// least one of them, or exactly one, and none is made without one to take.
void require_move_count(Context& context) {
  const model::Claim& claim = context.claim();
  const Measure measure(context);
  measure.require_single();
  require_defined(context, measure.parts()[0], Role::hint);
  const Situation at_start = context.at_start();
  const Encoded count = context.encoder().encode(*claim.count, at_start.frame());
  const Term zero = logic::integer(0);
  context.require("count", quoted(claim.count) + " is not negative", at_start,
                  logic::logical_and({count.defined, logic::less_equal(zero, count.term())}));

  const Term allowance = count.term() - measure.read(at_start.frame()).parts[0];
  Situation here = context.anywhere();
  const Encoded before = value_of(context, measure.parts()[0], here.frame());
  const Term left = allowance + before.term();
  here = here.assuming(before.defined);
  for (const Branch& branch : context.branches(here)) {
    const Encoded after = value_of(context, measure.parts()[0], branch.after.frame());
    const Term lowered = before.term() - logic::integer(1);
    context.require(
        "measure " + branch.label,
        "`" + branch.label + "` lowers " + measure.text() + (claim.count_is_exact ? " by exactly 1" : ""),
        branch.after.assuming(after.defined),
        claim.count_is_exact ? logic::equal(after.term(), lowered) : logic::less_equal(after.term(), lowered),
        Role::hint);
    context.require("room for " + branch.label,
                    "`" + branch.label + "` is possible only while " + measure.text() +
                        " has fallen by less than " + quoted(claim.count),
                    branch.after, logic::less(zero, left), Role::hint);
  }
  if (!claim.count_is_exact) return;
  context.require("end", "play is over only once " + measure.text() + " has fallen by " + quoted(claim.count),
                  here.assuming(context.encoder().stuck(here.now)), logic::less_equal(left, zero),
                  Role::hint);
}

}  // namespace

Measure::Measure(Context& context) : context_(context), parts_(context.claim().hints.measure) {
  if (const model::Claim* lemma = context.lemma_named_by("measure")) {
    parts_ = lemma->form == model::Form::decreases ? std::vector{lemma->subject} : lemma->hints.measure;
  }
  if (parts_.empty()) throw Unsupported("nothing shows that play ends");
  for (const auto& part : parts_) {
    if (part->type.kind != model::Type::Kind::integer)
      throw Unsupported("the measure " + quoted(part) + " is not an int");
  }
}

Measure::Reading Measure::read(const encode::Frame& frame) const {
  Reading reading{{}, logic::boolean(true)};
  for (const auto& part : parts_) {
    const Encoded one = context_.encoder().encode(*part, frame);
    reading.parts.push_back(one.term());
    reading.defined = logic::logical_and({reading.defined, one.defined});
  }
  return reading;
}

std::string Measure::text() const {
  std::string text;
  for (const auto& part : parts_) text += (text.empty() ? "" : ", ") + model::quote(part->span);
  return "`" + text + "`";
}

void Measure::require_single() const {
  if (parts_.size() != 1) throw Unsupported("to count moves, the measure must be one int");
}

Measure::Reading Measure::read_with_floor(const Situation& here, const std::string& name) const {
  Reading reading = read(here.frame());
  if (parts_.size() > 1) return reading;
  const Term has_move = logic::logical_not(context_.encoder().stuck(here.now));
  context_.require(name, text() + " is not negative while there is a move",
                   here.assuming(worth_assuming(reading.defined)).assuming(has_move),
                   logic::less_equal(logic::integer(0), reading.parts[0]), Role::hint);
  reading.has_floor = true;
  return reading;
}

Term falls(const Measure::Reading& before, const Measure::Reading& after) {
  if (before.has_floor) return logic::less(after.parts[0], before.parts[0]);
  Term result = logic::boolean(false);
  for (size_t i = before.parts.size(); i-- > 0;) {
    const Term here = logic::logical_and({logic::less(after.parts[i], before.parts[i]),
                                          logic::less_equal(logic::integer(0), before.parts[i])});
    result = logic::logical_or(
        {here, logic::logical_and({logic::less_equal(after.parts[i], before.parts[i]), result})});
  }
  return result;
}

bool require_ending_lemma(Context& context) {
  const model::Claim* lemma = context.lemma_named_by("ends");
  if (lemma == nullptr) return false;
  if (lemma->form != model::Form::terminates && lemma->form != model::Form::finally) {
    throw Unsupported("`" + lemma->name + "` does not say that play ends");
  }
  context.require("ends", "play ends, by `" + lemma->name + "`", context.in_scope(), context.scope_of(*lemma),
                  Role::method);
  return true;
}

void require_termination(Context& context) {
  if (require_ending_lemma(context)) return;
  const Measure measure(context);
  for (const auto& part : measure.parts()) require_defined(context, part, Role::hint);
  const Situation here = context.anywhere();
  const Measure::Reading before = measure.read_with_floor(here, "floor");
  for (const Branch& branch : context.branches(here.assuming(worth_assuming(before.defined)))) {
    const Measure::Reading after = measure.read(branch.after.frame());
    context.require(
        "measure " + branch.label,
        "`" + branch.label + "` lowers " + measure.text() + (before.has_floor ? "" : ", from a value >= 0"),
        branch.after.assuming(worth_assuming(after.defined)), falls(before, after), Role::hint);
  }
}

void descent_rule(Context& context) {
  if (context.claim().count) {
    require_move_count(context);
  } else {
    require_termination(context);
  }
  if (context.claim().form == model::Form::finally) require_always(context, context.claim());
}

}  // namespace pagoda::rules
