// A case of a lemma may say just what the goal needs, in other words. Each spelling of a fold or a power
// brings all its laws, so it pays to settle on one first.
#include "planner/synonyms.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner {
namespace {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

struct Synonym {
  Term term;
  Term simpler;
  Term reason = {};  // the hypothesis that makes them equal, if it takes one
};

// The size of the range 0..2^m - 1 asks whether the power is negative.
void add_sizes(const Goal& goal, std::vector<Synonym>& found) {
  for (const Term& choice : logic::collect(logic::collect(goal.formulas(), Op::power), Op::conditional)) {
    const Term& test = choice[0];
    if (test.is(Op::less_equal) && test[0].is(Op::power) && test[0][0].is_constant() &&
        test[0][0].value() > 0 && test[1].is_constant() && test[1].value() <= 0)
      found.push_back({choice, choice[2]});
  }
}

// A lemma about reals, used on an array of ints.
void add_real_folds(const Goal& goal, std::vector<Synonym>& found) {
  const Terms folds = logic::collect(
      goal.formulas(), [](const Term& term) { return term.is(Op::sum) || term.is(Op::product); });
  for (const Term& fold : folds) {
    if (fold.sort() != Sort::real) continue;
    const logic::Opened opened = sums::inside(fold);
    const std::optional<Term> body = logic::as_integer(opened.body);
    if (!body) continue;
    const Term of_ints = logic::fold(fold.op(), opened.variables, opened.condition, *body);
    if (is_in(of_ints, folds)) found.push_back({fold, logic::to_real(of_ints)});
  }
}

// The sum with each cell replaced by the one value that the hypothesis gives to all.
Term levelled(const Term& sum, const Term& hypothesis) {
  const logic::Opened opened = sums::inside(sum);
  for (const Term& option : logic::disjuncts(logic::open(hypothesis, opened.variables).body)) {
    if (!option.is(Op::equal) || option[0].sort() != Sort::integer) continue;
    for (const Term& cell : sums::reads_of(opened)) {
      for (const Term& value : {cell - option[0] + option[1], cell + option[0] - option[1]}) {
        if (cell.sort() == Sort::integer && !logic::contains_any(value, opened.variables))
          return logic::fold(Op::sum, opened.variables, opened.condition,
                             logic::substitute(opened.body, {{cell, value}}));
      }
    }
  }
  return sum;
}

// N equal terms add up to a multiple of N, though no term is one.
void add_level_sums(const Goal& goal, std::vector<Synonym>& found) {
  const Terms remainders = logic::collect(
      goal.formulas(), [](const Term& term) { return term.is(Op::modulo) && !term[1].is_constant(); });
  for (const Term& sum : logic::collect(remainders, Op::sum)) {
    for (const Term& known : goal.denial()) {
      if (!known.is(Op::forall) || logic::bound_sorts(known) != logic::bound_sorts(sum)) continue;
      if (const Term level = levelled(sum, known); level != sum) found.push_back({sum, level, known});
    }
  }
}

}  // namespace

std::optional<Outcome> prove_with_synonyms(const Goal& goal, const Strategy& strategy) {
  std::vector<Synonym> synonyms;
  if (goal.has(Op::power) && goal.has(Op::conditional)) add_sizes(goal, synonyms);
  if (goal.has(Op::to_real)) add_real_folds(goal, synonyms);
  if (goal.has(Op::modulo) && goal.has(Op::sum)) add_level_sums(goal, synonyms);
  if (synonyms.empty()) return std::nullopt;
  sums::Chain chain(goal, strategy.search);
  bool has_changed = false;
  for (const Synonym& synonym : synonyms) {
    const auto prove_alone = [&](const Goal& equation) {
      sums::Chain lean(equation, strategy.search);
      sums::drop_hypotheses(lean, [&](const Term& known) {
        return known != synonym.reason && (logic::has_fold(known) || logic::has_quantifier(known));
      });
      lean.apply("simplify");
      return lean.conclude(sums::plan(lean.goal(), strategy.search.limited(tuning::kSideQuery)));
    };
    // The equation takes the place of the conclusion, so a reason that is its denial must be a hypothesis.
    if (synonym.reason && !is_in(synonym.reason, chain.formulas()))
      chain.apply("cases", sums::Words().term(logic::logical_not(synonym.reason)),
                  [&](const Goal& evident) { return strategy.search.prove_arithmetic(evident); });
    if (chain.apply("have", sums::Words().term(logic::equal(synonym.term, synonym.simpler)), prove_alone))
      has_changed |= chain.apply("rewrite", sums::Words().terms({synonym.term, synonym.simpler}));
  }
  if (!has_changed) return std::nullopt;
  Outcome outcome = chain.conclude(strategy.prove(chain.goal()));
  if (outcome.model && fails_in(goal, *outcome.model)) outcome.status = Outcome::Status::countermodel;
  return outcome;
}

}  // namespace pagoda::planner
