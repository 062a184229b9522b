#include "solution/reasoning/scene.hpp"

namespace pagoda::solution {
namespace {

constexpr size_t most_instances = 40;
constexpr size_t most_partial_matches = 30;

// What tells which case of a general fact is wanted.
bool is_trigger(const ExprPtr& expr) {
  const bool is_cell = expr->op == Op::variable || expr->op == Op::parameter || expr->op == Op::item;
  return (is_cell || expr->op == Op::call || expr->op == Op::gcd || is_total(expr)) &&
         !expr->operands.empty();
}

bool match(const ExprPtr& pattern, const ExprPtr& ground, const Binders& binders, Substitution& found) {
  if (pattern->op != ground->op || pattern->index != ground->index || !pattern->binders.empty()) return false;
  const size_t known = found.size();
  solve(pattern->operands, ground->operands, binders, found);
  return found.size() > known;
}

// Values for a binder that no trigger tells.
Exprs guesses_for(const Scene& scene, const Binder& binder, const DomainPtr& domain, const Exprs& grounds) {
  Exprs guesses;
  for (const Binder& each : scene.locals()) {
    if (each.domain->type == domain->type && (each.name == binder.name || domain->collection))
      guesses.push_back(local(each));
  }
  for (const ExprPtr& ground : grounds) {
    if (domain->collection && ground->op == Op::item) guesses.push_back(ground);
  }
  const auto values = domain->collection ? std::nullopt : scene.algebra().values_of(*domain, 4);
  if (values) append(guesses, *values);
  if (!guesses.empty() || domain->collection) return guesses;
  for (const ExprPtr& end : {domain->low, domain->high}) {
    if (end) guesses.push_back(end);
  }
  for (const Binder& each : scene.locals()) {
    if (each.domain->type == domain->type && guesses.size() < 5) guesses.push_back(local(each));
  }
  return guesses;
}

std::vector<Substitution> matches_of(const Scene& scene, const ExprPtr& general, const Exprs& grounds) {
  const Binders& binders = general->binders;
  const Exprs triggers = parts_of(all_of({within(binders, mapped(binders, local)), general->operands[0],
                                          apply(Op::logical_not, {general->operands[1]})}),
                                  [&](auto& part) { return is_trigger(part) && reads(part, binders); });
  std::vector<Substitution> partial{{}};
  for (const ExprPtr& trigger : triggers) {
    for (size_t i = 0, known = partial.size(); i < known; ++i) {
      for (const ExprPtr& ground : grounds) {
        Substitution found = partial[i];
        if (partial.size() < most_partial_matches && match(trigger, ground, binders, found))
          partial.push_back(found);
      }
    }
  }
  const bool is_about_cells =
      std::ranges::any_of(triggers, [](auto& each) { return each->op == Op::variable; });
  if (is_about_cells || partial.size() > 1) partial.erase(partial.begin());
  for (const Binder& binder : binders) {
    std::vector<Substitution> fuller;
    for (const Substitution& found : partial) {
      if (found.contains(binder.slot)) fuller.push_back(found);
      if (found.contains(binder.slot) || fuller.size() > most_partial_matches) continue;
      for (const ExprPtr& guess :
           guesses_for(scene, binder, scene.algebra().substituted(binder.domain, found), grounds))
        fuller.emplace_back(found)[binder.slot] = guess;
    }
    partial = std::move(fuller);
  }
  return partial;
}

}  // namespace

Facts instances_for(const Scene& scene, const ExprPtr& formula) {
  Facts instances;
  Exprs grounds = parts_of(formula, is_trigger);
  for (const Fact& fact : scene.facts()) {
    for (const ExprPtr& ground : parts_of(fact.formula, is_trigger)) add_new(grounds, ground);
  }
  Exprs made;
  for (const Fact& fact : scene.facts()) {
    const bool is_guarded = fact.formula->op == Op::implies;
    const ExprPtr& general = is_guarded ? fact.formula->operands[1] : fact.formula;
    if (!is_fold(general, Fold::forall)) continue;
    for (const Substitution& found : matches_of(scene, general, grounds)) {
      const Exprs values =
          mapped(general->binders, [&](const Binder& binder) { return found.at(binder.slot); });
      const ExprPtr said =
          scene.algebra().substituted(implies(general->operands[0], general->operands[1]), found);
      const ExprPtr instance = scene.algebra().simplified(implies(
          all_of({is_guarded ? fact.formula->operands[0] : nullptr, within(general->binders, values)}),
          said));
      if (instances.size() < most_instances && !is_true(instance) && add_new(made, instance))
        instances.push_back({instance, fact.source});
    }
  }
  return instances;
}

}  // namespace pagoda::solution
