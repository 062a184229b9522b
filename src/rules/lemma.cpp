// Proving a `lemma`, and using one.
#include "rules/lemma.hpp"

#include "logic/abstraction.hpp"
#include "model/inspect.hpp"
#include "rules/catalogue.hpp"
#include "support/errors.hpp"

namespace pagoda::rules {
namespace {

using encode::Frame;
using model::Lemma;
using model::LemmaInstance;

// Some values of a lemma's binders: for all `variables` that satisfy `condition`, those in `frame`.
struct LemmaCase {
  Frame frame;
  Terms variables = {};
  Term condition = logic::boolean(true);
};

// The arguments are read in `caller`. One that faults still gives some number, for which the lemma holds like
// any other; but it may give no bag or sequence. None if one of those is left open, as no variable ranges
// over them.
std::optional<LemmaCase> case_of(Context& context, const Lemma& lemma,
                                 const std::vector<model::ExprPtr>& arguments, const Frame& caller,
                                 const Frame& frame) {
  encode::Encoder& encoder = context.encoder();
  LemmaCase one{frame};
  for (size_t i = 0; i < lemma.binders.size(); ++i) {
    const model::Domain& domain = *lemma.binders[i].domain;
    Encoded argument;
    if (i < arguments.size() && arguments[i]) {
      argument = encoder.encode(*arguments[i], caller);
    } else if (domain.type.is_collection()) {
      return std::nullopt;
    } else {
      argument.value = one.variables.emplace_back(encoder.fresh(encode::sort_of(domain.type)));
    }
    const Term exists = domain.type.is_collection() ? argument.defined : logic::boolean(true);
    one.condition = logic::logical_and(
        {one.condition, exists, encoder.contains(domain, argument.value, one.frame).term()});
    one.frame = one.frame.with(lemma.binders[i], argument.value);
  }
  return one;
}

Term holds_in(Context& context, const Lemma& lemma, const std::optional<LemmaCase>& one) {
  if (!one || one->condition.is_false()) return logic::boolean(true);
  const Encoded body = context.encoder().encode(*lemma.body, one->frame);
  return logic::forall(
      one->variables,
      logic::implies(
          one->condition,
          logic::logical_and({encode::beyond(one->condition, worth_assuming(body.defined)), body.term()})));
}

std::vector<LemmaInstance> named_instances(const Context& context, const std::string& name) {
  std::vector<LemmaInstance> found = context.claim().instances;
  std::erase_if(found,
                [&](const LemmaInstance& one) { return context.spec().claims.at(one.lemma).name != name; });
  return found;
}

model::Reads reads_of_arguments(const Context& context, const LemmaInstance& instance) {
  model::Reads reads;
  for (const model::ExprPtr& argument : instance.arguments)
    reads.merge(model::reads_of(context.spec(), argument));
  return reads;
}

// An instance that reads a move is taken in the states before and after it.
Term known_over_move(Context& context, const Lemma& lemma, const LemmaInstance& instance,
                     const Situation& situation) {
  const std::optional<model::MovePattern>& after = context.claim().after;
  Terms known;
  for (const Scene::Choice& choice : situation.scene.plies.back()) {
    if (after && choice.move != after->move) continue;
    const Frame caller =
        after ? situation.step_frame().with(after->arguments, choice.arguments) : situation.step_frame();
    for (const StatePtr& state : {situation.previous, situation.now}) {
      const Frame frame = situation.frame().at(state);
      known.push_back(holds_in(context, lemma, case_of(context, lemma, instance.arguments, caller, frame)));
    }
  }
  return logic::logical_and(known);
}

// Some part is lower and not negative, and the parts before it are the same. No such descent is endless.
Term is_earlier(Context& context, const Lemma& lemma, const Frame& there, const Frame& here) {
  Term earlier = logic::boolean(false);
  for (auto part = lemma.measure.rbegin(); part != lemma.measure.rend(); ++part) {
    const Term low = context.encoder().encode(**part, there).term();
    const Term high = context.encoder().encode(**part, here).term();
    earlier = logic::logical_or({logic::between(logic::integer(0), low, high - logic::integer(1)),
                                 logic::logical_and({logic::equal(low, high), earlier})});
  }
  return earlier;
}

Situation setting_of(Context& context) {
  if (context.claim().form == model::Form::always) return context.anywhere();
  Situation situation = context.at_start();
  if (!model::reads_of(context.spec(), context.claim().subject).parameters.empty()) return situation;
  // The game has no bearing on the lemma, and must not make it harder.
  std::erase_if(situation.known.hypotheses, [](const logic::Hypothesis& one) {
    return one.label.empty() && (one.formula.has(logic::Op::application) || logic::has_opaque(one.formula) ||
                                 logic::has_nonlinear({one.formula}));
  });
  return situation;
}

// Gives each binder an unknown value in its domain.
Frame bind_unknowns(Context& context, const Lemma& lemma, Situation& situation) {
  Frame frame = situation.frame();
  for (const model::Binder& binder : lemma.binders) {
    const model::Type& type = binder.domain->type;
    const std::string name = binder.name + "@lemma" + std::to_string(situation.scene.lemma_values.size());
    const encode::Value value = type.is_collection() ? encode::collections::unknown(name, type)
                                                     : logic::variable(name, encode::sort_of(type));
    const Encoded fits = context.encoder().contains(*binder.domain, value, frame);
    context.require_unless_plain("domain of " + binder.name,
                                 "the domain of `" + binder.name + "` does not fault", situation,
                                 fits.defined);
    situation = situation.assuming(fits.term());
    situation.scene.lemma_values.emplace_back(value, type);
    frame = frame.with(binder, value);
  }
  return frame;
}

void assume_induction_hypothesis(Context& context, const Lemma& lemma, const Frame& here,
                                 Situation& situation) {
  for (const model::ExprPtr& part : lemma.measure) {
    context.require_unless_plain("measure", quoted(part) + " has a value", situation,
                                 context.encoder().encode(*part, here).defined, Role::hint);
  }
  std::vector<LemmaInstance> instances = named_instances(context, context.claim().name);
  // At all values of the numbers, with the bags and sequences as they are.
  instances.push_back(
      {0, mapped(lemma.binders, [](const model::Binder& binder) {
         const model::Expr same{.op = model::Op::local, .type = binder.domain->type, .index = binder.slot};
         return same.type.is_collection() ? std::make_shared<const model::Expr>(same) : nullptr;
       })});
  for (const LemmaInstance& instance : instances) {
    std::optional<LemmaCase> one = case_of(context, lemma, instance.arguments, here, situation.frame());
    if (one)
      one->condition = logic::logical_and({one->condition, is_earlier(context, lemma, one->frame, here)});
    situation = situation.assuming(holds_in(context, lemma, one));
  }
}

}  // namespace

Term known_of_lemma(Context& context, const model::Claim& lemma, const Situation& situation) {
  std::vector<LemmaInstance> instances = named_instances(context, lemma.name);
  if (instances.empty()) instances.emplace_back();
  const Frame frame = situation.frame();
  Terms known;
  for (const LemmaInstance& instance : instances) {
    const model::Reads reads = reads_of_arguments(context, instance);
    if (!reads.primes && reads.free_slots.empty()) {
      known.push_back(
          holds_in(context, *lemma.lemma, case_of(context, *lemma.lemma, instance.arguments, frame, frame)));
    } else if (!context.claim().lemma && situation.previous) {
      known.push_back(known_over_move(context, *lemma.lemma, instance, situation));
    }
  }
  return logic::logical_and(known);
}

// Fix the instance and the state. If the lemma is false or faults at some values of its binders, it is so at
// some where it holds at all earlier ones.
void lemma_rule(Context& context) {
  if (!context.claim().lemma) throw Unsupported("the claim is no lemma");
  const Lemma& lemma = *context.claim().lemma;
  Situation situation = setting_of(context);
  const Frame here = bind_unknowns(context, lemma, situation);
  for (const model::Claim* other : context.lemmas()) {
    for (const LemmaInstance& instance : named_instances(context, other->name)) {
      if (reads_of_arguments(context, instance).free_slots.empty()) continue;
      const auto one = case_of(context, *other->lemma, instance.arguments, here, situation.frame());
      situation.known.assume(logic::implies(context.scope_of(*other), holds_in(context, *other->lemma, one)),
                             other->name);
    }
  }
  if (!lemma.measure.empty()) assume_induction_hypothesis(context, lemma, here, situation);

  const Encoded body = context.encoder().encode(*lemma.body, here);
  const std::string given = lemma.measure.empty() ? "" : ", if the lemma holds where its measure is smaller";
  context.require_unless_plain("value", quoted(lemma.body) + " has a value" + given, situation, body.defined);
  context.require("holds", quoted(lemma.body) + " holds" + given,
                  situation.assuming(worth_assuming(body.defined)), body.term());
}

}  // namespace pagoda::rules
