// A case of a lemma may say just what the goal needs, in other words. Each spelling of a fold or a power
// brings all its laws, so it pays to settle on one first.
#include "planner/synonyms.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rewriting.hpp"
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

bool use_synonyms(sums::Chain& chain) {
  const Goal& goal = chain.goal();
  const Search& search = chain.search();
  std::vector<Synonym> synonyms;
  if (goal.has(Op::power) && goal.has(Op::conditional)) add_sizes(goal, synonyms);
  if (goal.has(Op::to_real)) add_real_folds(goal, synonyms);
  const auto prove_alone = [&](const Goal& equation) {
    sums::Chain lean(equation, search);
    sums::drop_hypotheses(
        lean, [&](const Term& known) { return logic::has_fold(known) || logic::has_quantifier(known); });
    lean.apply("simplify");
    return lean.conclude(sums::plan(lean.goal(), search.limited(tuning::kSideQuery)));
  };
  bool has_changed = false;
  for (const Synonym& synonym : synonyms) {
    if (chain.apply("have", sums::Words().term(logic::equal(synonym.term, synonym.simpler)), prove_alone))
      has_changed |= chain.apply("rewrite", sums::Words().terms({synonym.term, synonym.simpler}));
  }
  return has_changed;
}

// Once the folds have been told what the cells are, the quantifiers that said so have mostly done their part.
Outcome prove_without_quantifiers(sums::Chain chain, const Strategy& strategy) {
  if (!logic::has_nonlinear(chain.formulas()) && !chain.goal().has(Op::sum)) return {};
  if (!sums::folds_of_state(chain.formulas()).empty() || !chain.apply("ground")) return {};
  Strategy brief = strategy;
  brief.search = strategy.search.limited(std::min(tuning::kSideQuery, strategy.search.work_left() / 3));
  return chain.conclude(brief.prove(chain.goal()));
}

}  // namespace

std::optional<Outcome> prove_with_synonyms(const Goal& goal, const Strategy& strategy) {
  for (const auto rewrite : {use_synonyms, sums::fill_in_cells, sums::exchange_bags, sums::undo_splices}) {
    sums::Chain chain(goal, strategy.search);
    if (!rewrite(chain)) continue;
    Outcome outcome = rewrite == sums::fill_in_cells ? prove_without_quantifiers(chain, strategy) : Outcome();
    if (!outcome.proved()) outcome = chain.conclude(strategy.prove(chain.goal()));
    if (outcome.model && fails_in(goal, *outcome.model)) outcome.status = Outcome::Status::countermodel;
    return outcome;
  }
  return std::nullopt;
}

}  // namespace pagoda::planner
