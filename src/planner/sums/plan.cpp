// Brings the folds of a goal into their normal form, which is often enough, and else starts the general
// procedure.
#include "planner/sums/plan.hpp"

#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

bool has_series(const logic::Goal& goal) {
  return goal.has(Op::sum) || goal.has(Op::product) || goal.has(Op::xorsum) || goal.has(Op::converges);
}

// A model of what the tactics left may be one of the goal itself.
Outcome judged(Outcome outcome, const logic::Goal& goal) {
  if (outcome.model && fails_in(goal, *outcome.model)) outcome.status = Outcome::Status::countermodel;
  return outcome;
}

Outcome prove_powers(const Chain& chain, const logic::Goal& goal) {
  Outcome outcome;
  for (const long reach : {2, 4}) {
    Chain related = chain;
    relate_powers(related, reach);
    const Search search = chain.search().limited(0.7 * chain.search().work_left());
    outcome = judged(related.conclude(search.prove_arithmetic(related.goal())), goal);
    if (is_decided(outcome) || !chain.goal().has(Op::power)) break;
  }
  return outcome;
}

// Cuts are linear in the terms. Where those multiply or xor unknowns, it is quicker to name a term that sets
// the folds apart, and leave the rest to arithmetic.
Outcome prove_at_witnesses(Chain chain, const logic::Goal& goal) {
  const Terms formulas = chain.formulas();
  const Terms sums = logic::collect(formulas, Op::sum);
  const auto multiplies = [](const Term& term) {
    return logic::is_nonlinear(term) && !term.is_closed() && !term.is(Op::modulo);
  };
  const bool is_nonlinear = sums.size() > 1 && logic::any_subterm(sums, multiplies);
  if (!is_nonlinear && !chain.goal().has(Op::xorsum)) return {};
  witness_products_and_xorsums(chain);
  std::vector<Comparison> comparisons = stated_combinations(formulas);
  if (comparisons.empty() && sums.size() == 2 && logic::bound_sorts(sums[0]) == logic::bound_sorts(sums[1]))
    comparisons.push_back({sums[0] - sums[1], logic::integer(0)});
  for (const Comparison& comparison : comparisons) {
    const auto combination = tactics::sums::Combination::of(comparison.total);
    const Point at = witness_sums(chain, comparison, named_points(combination.sums, formulas));
    // A sum that is a factor is compared with its own term there.
    for (const Term& factor : logic::collect(combination.factors, Op::sum)) {
      if (logic::bound_sorts(factor) == combination.sorts())
        witness_sums(chain, {factor, logic::integer(0)}, {at});
    }
  }
  if (chain.formulas() == formulas) return {};
  const double share = is_nonlinear ? 0.4 : 0.8;
  return judged(
      chain.conclude(
          chain.search().limited(share * chain.search().work_left()).prove_arithmetic(chain.goal())),
      goal);
}

// Cuts take long to run out where a sum is taken for each item, as in an equation between bags.
bool is_dear(const logic::Goal& goal) {
  return logic::any_subterm(goal.formulas(),
                            [](const Term& term) { return term.is(Op::sum) && !term.is_closed(); });
}

// Once the sums have cancelled in the conclusion, what is known of other folds is seldom to the point.
Outcome prove_without_folds(Chain chain) {
  drop_hypotheses(chain, logic::has_fold);
  const Search search = chain.search().limited(std::min(tuning::kSideQuery, chain.search().work_left() / 3));
  return chain.conclude(search.prove(chain.goal()));
}

// Where a base is unknown, what is true of the order of its powers is nonlinear, and no identity needs it.
Outcome prove_power_identity(Chain chain) {
  const auto has_unknown_base = [](const Term& t) { return t.is(Op::power) && t[0].has(Op::variable); };
  const Terms denial = chain.goal().denial();
  const auto denies_identity = [&](const Term& fact) {
    return fact.is(Op::logical_not) && fact[0].is(Op::equal) && logic::any_subterm({fact}, has_unknown_base);
  };
  if (std::ranges::none_of(denial, denies_identity)) return {};
  equate_powers(chain);
  const Search search = chain.search().limited(std::min(tuning::kSideQuery, chain.search().work_left() / 3));
  return chain.conclude(search.prove_arithmetic(chain.goal()));
}

}  // namespace

Outcome plan_without_induction(const logic::Goal& goal, const Search& search) {
  if (Outcome outcome = is_dear(goal) ? fails_when_small(goal, search) : Outcome(); is_decided(outcome))
    return outcome;
  Chain chain(goal, search);
  normalise(chain);
  if (!has_series(chain.goal())) {
    const Outcome outcome = prove_power_identity(chain);
    return outcome.proved() ? outcome : prove_powers(chain, goal);
  }
  const bool has_cancelled =
      !logic::has_fold(chain.goal().conclusion) && !folds_of_state({goal.conclusion}).empty();
  if (Outcome outcome = has_cancelled ? prove_without_folds(chain) : prove_term_by_term(chain);
      outcome.proved())
    return outcome;
  peel_products(chain, chain.formulas(), false);
  relate_powers(chain, 2);
  const Outcome plain = judged(chain.conclude(search.solve(chain.goal(), tuning::kLeastQuery)), goal);
  if (is_decided(plain)) return plain;
  Outcome outcome = goal.conclusion.has(Op::product)               ? prove_factor_by_factor(goal, search)
                    : folds_of_state({goal.conclusion}).size() < 2 ? prove_by_levels(chain)
                                                                   : Outcome();
  if (!is_decided(outcome) && logic::has_nonlinear(goal.formulas()))
    outcome = fails_when_small(goal, search, Means::trials);
  if (!is_decided(outcome)) outcome = prove_at_witnesses(chain, goal);
  if (!is_decided(outcome)) outcome = saturate(goal, search);
  if (!is_decided(outcome)) outcome.model = plain.model;
  return outcome;
}

// No cut speaks of a product, so one that no move has changed is best taken a factor at a time.
Outcome plan(const logic::Goal& goal, const Search& search) {
  const Terms products = logic::collect({goal.conclusion}, Op::product);
  const bool size_first = !products.empty() && std::ranges::none_of(products, [](const Term& product) {
    return !tactics::sums::pins_of(inside(product)).empty();
  });
  if (size_first) {
    if (Outcome outcome = prove_by_size(goal, search.limited(search.work_left() / 2)); outcome.proved())
      return outcome;
    return plan_without_induction(goal, search);
  }
  Outcome outcome = plan_without_induction(goal, search.limited(0.8 * search.work_left()));
  if (is_decided(outcome)) return outcome;
  Outcome by_size = prove_by_size(goal, search);
  return by_size.proved() ? by_size : outcome;
}

}  // namespace pagoda::planner::sums
