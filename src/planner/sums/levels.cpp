// Compares each sum with the one over a level board, where the goal suggests a level: a remainder that all
// cells have, or a value from which one cell differs.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/ground.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

void compare_remainders(Chain& chain, const Term& sum, const Term& fact) {
  if (!fact.is(Op::forall) || logic::has_fold(fact)) return;
  for (const Term& option : logic::disjuncts(inside(fact).body)) {
    if (!option.is(Op::equal) || !option[0].is(Op::modulo) || !option[0][0].is(Op::application) ||
        !option[0][1].is_constant() || sum.sort() != Sort::integer)
      continue;
    const logic::Function array = logic::function_of(option[0][0]);
    const Term level = logic::substitute(sum, array, {stand_ins(array.domain, "?to"), option[1]});
    if (level != sum && (level.is(Op::sum) || level.is_number(0)))
      witness_sums(chain, {sum - level, option[0][1]});
  }
}

// If the cells come to the level on average, one that is above it calls for one that is below.
void compare_with_cell(Chain& chain, const Term& sum, const Term& fact) {
  const logic::Opened opened = inside(sum);
  const Terms cells = logic::collect({fact}, Op::application);
  if (!fact.is(Op::logical_not) || !logic::is_comparison(fact[0]) || logic::has_fold(fact) ||
      cells.size() != 1 || !opened.body.is(Op::application) || opened.body.arguments() != opened.variables ||
      logic::function_of(opened.body) != logic::function_of(cells[0]))
    return;
  const Term gap = fact[0][0] - fact[0][1];
  const Term factor = logic::number(logic::Linear::of(gap).coefficients[cells[0]], gap.sort());
  const Term level = logic::fold(Op::sum, opened.variables, opened.condition, gap - factor * cells[0]);
  if (!factor.is_number(0) && level.is(Op::sum))
    witness_sums(chain, {factor * sum + level, logic::integer(0)}, {cells[0].arguments()});
}

}  // namespace

Outcome prove_by_levels(Chain chain) {
  const logic::Goal goal = chain.goal();
  chain.set_search(chain.search().limited(std::min(tuning::kQuickQuery, chain.search().work_left() / 4)));
  for (const Term& sum : folds_of_state(goal.formulas())) {
    for (const Term& fact : sum.is(Op::sum) ? goal.denial() : Terms()) {
      compare_remainders(chain, sum, fact);
      compare_with_cell(chain, sum, fact);
    }
  }
  if (chain.goal() == goal) return {};
  evaluate_folds(chain);
  return Ground(chain).prove_linear();
}

}  // namespace pagoda::planner::sums
