// Small inductions inside a step: along a recursive def, and on the number of terms of a sum or a product.
#include "elaborate/build.hpp"
#include "solution/reasoning/reasoning.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_defining_cases = 6;

// What may be true of every call. `moduli` are those that the step speaks of.
std::vector<Rewrite> guessed_laws(const ExprPtr& call, const Exprs& moduli) {
  std::vector<Rewrite> laws{[](const ExprPtr& each) { return at_most(number(0), each); }};
  for (size_t k = 0; k < call->operands.size(); ++k) {
    if (call->operands[k]->type != elaborate::int_type) continue;
    laws.emplace_back([k](const ExprPtr& each) {
      return all_of(
          {at_most(number(0), each), implies(less(number(0), each->operands[k]), less(number(0), each))});
    });
    laws.emplace_back([k](const ExprPtr& each) { return at_most(each, each->operands[k]); });
    laws.emplace_back([k](const ExprPtr& each) { return at_most(each->operands[k], each); });
    for (const ExprPtr& modulus : moduli) {
      laws.emplace_back([k, modulus](const ExprPtr& each) {
        return equal(mod(each, modulus), mod(each->operands[k], modulus));
      });
    }
  }
  return laws;
}

// The def's own measure makes this a sound induction, as it assumes the law only of calls that are made.
Steps along_the_definition(Scene scene, const ExprPtr& call, const Rewrite& law) {
  Algebra& algebra = scene.algebra();
  const Desk& desk = scene.desk();
  const Binders declared = desk.spec().definitions[call->index].arguments;
  const Binders fixed = scene.fix(declared);
  const ExprPtr general =
      elaborate::make_reference(Op::call, call->type, call->index, mapped(fixed, local), {});
  const ExprPtr body = algebra.unfolded(general);
  Blocks blocks{paragraph(
      desk.say("First, for all {}: {}. We use induction along the definition.", fixed, law(general)))};
  for (Case& each : cases_of(scene, body, most_defining_cases)) {
    const ExprPtr value = each.scene.resolved(body);
    if (contains(value, Op::conditional)) return std::nullopt;
    for (const ExprPtr& inner :
         parts_of(value, [&](auto& part) { return part->op == Op::call && part->index == call->index; }))
      each.scene.assume(implies(algebra.simplified(within(declared, inner->operands)), law(inner)),
                        "the induction hypothesis");
    const ExprPtr goal = algebra.simplified(replaced(law(general), general, value));
    if (!each.scene.seems(goal) || !each.scene.support(goal) || !each.scene.check(equal(general, value)))
      return std::nullopt;
    const Steps steps = is_true(goal) ? Blocks() : single_step(each.scene, goal, false);
    if (!steps) return steps;
    Blocks told{paragraph(desk.say("Then {}.", equal(general, value)))};
    write(told, *steps);
    blocks.push_back(item(desk.say("If {}:", all_of(each.conditions)), told));
  }
  return blocks;
}

}  // namespace

Facts laws_of(const Scene& scene, const ExprPtr& call, const ExprPtr& goal) {
  Algebra& algebra = scene.algebra();
  const model::Definition definition = scene.desk().spec().definitions[call->index];
  if (call->type != elaborate::int_type || !definition.measure || reads_state(definition.body)) return {};
  Exprs moduli;
  for (const ExprPtr& part : parts_of(goal, [](auto& each) { return each->op == Op::modulo; })) {
    if (value_of(part->operands[1])) add_new(moduli, part->operands[1]);
  }
  Exprs calls = parts_of(scene.resolved(algebra.unfolded(call)),
                         [&](auto& part) { return part->op == Op::call && part->index == call->index; });
  add_new(calls, call);
  Facts facts;
  for (const Rewrite& law : guessed_laws(call, moduli)) {
    const Steps why = along_the_definition(Scene::anywhere(scene.desk()), call, law);
    for (const ExprPtr& each : why ? calls : Exprs()) {
      facts.push_back({implies(algebra.simplified(within(definition.arguments, each->operands)), law(each)),
                       "as just shown", *why, std::make_shared<bool>(true)});
    }
  }
  return facts;
}

Steps by_adding_terms(Scene scene, const ExprPtr& goal) {
  if (goal->op != Op::equal || reads_state(goal)) return std::nullopt;
  const ExprPtr &all = goal->operands[0], &formula = goal->operands[1];
  const bool is_product = is_fold(all, Fold::product);
  if ((!is_product && !is_total(all)) || all->binders.size() != 1) return std::nullopt;
  Algebra& algebra = scene.algebra();
  const ExprPtr low = all->binders[0].domain->low, high = all->binders[0].domain->high;
  const Exprs letters = low && high ? Expansion::of(high).atoms() : Exprs();
  const auto offset = letters.size() == 1 ? constant_difference(high, letters[0]) : std::nullopt;
  const ExprPtr term = is_product ? choice(all->operands[0], all->operands[1], number(1)) : term_of(all);
  if (!offset || contains(low + term, [&](auto& part) { return same(part, letters[0]); }) ||
      !scene.check(at_most(low, high)))
    return std::nullopt;
  const auto up_to = [&](const ExprPtr& last) {
    return algebra.simplified(replaced(formula, letters[0], last - number(*offset)));
  };
  const auto term_at = [&](const ExprPtr& place) { return algebra.instance(term, all->binders, {place}); };
  if (!scene.check(equal(term_at(low), up_to(low)))) return std::nullopt;
  const ExprPtr last = local(scene.fix({algebra.fresh("m", elaborate::range_domain(low, nullptr, {}))})[0]);
  const ExprPtr next = term_at(last + number(1));
  const ExprPtr step = equal(is_product ? up_to(last) * next : up_to(last) + next, up_to(last + number(1)));
  if (!scene.check(step)) return std::nullopt;
  return Blocks{
      paragraph(scene.desk().say("We show by induction that the terms up to the one for {} come to {}. The "
                                 "first is {}, as it should be, and taking in one more gives {}. So {}.",
                                 last, up_to(last), up_to(low), step, goal))};
}

}  // namespace pagoda::solution
