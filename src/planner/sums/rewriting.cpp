#include "planner/sums/rewriting.hpp"

#include "logic/abstraction.hpp"
#include "planner/sums/ground.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

void deny_conclusion(Chain& chain) {
  const Term wanted = chain.goal().conclusion;
  if (wanted.is_false() || is_in(logic::Hypothesis{logic::logical_not(wanted)}, chain.goal().hypotheses))
    return;
  chain.apply("cases", Words().term(wanted), [&](const logic::Goal& evident) {
    Chain side(evident, chain.search());
    drop_hypotheses(side, [&](const Term& formula) { return formula != wanted; });
    return side.conclude(side.search().solve(side.goal(), tuning::kLeastQuery));
  });
}

bool add_explained(Chain& chain, const Term& lemma, const std::function<bool(const Term&)>& is_needed,
                   const std::function<void(Chain&)>& explain) {
  return chain.apply("have", Words().term(lemma), [&](const logic::Goal& goal) {
    Chain side(goal, chain.search().limited(tuning::kSideQuery));
    drop_hypotheses(side, [&](const Term& formula) { return !is_needed(formula); });
    explain(side);
    return Ground(side).prove_linear();
  });
}

void compare_folds(Chain& chain, const Term& a, const Term& b) {
  const Term exactly = logic::integer(0);
  const auto point = [&] { return chain.fresh("at", logic::bound_sorts(a)); };
  if (a.op() == b.op()) {
    chain.apply("fold_compare", Words().witness(point()).terms({a, b, exactly}));
  } else if (a.is(Op::sum)) {
    witness_sums(chain, {a, exactly});
  } else if (a.is(Op::product)) {
    chain.apply("product_witness", Words().witness(point()).witness(point()).term(a));
  } else if (a.is(Op::xorsum)) {
    chain.apply("xorsum_witness", Words().witness(point()).term(a));
  }
}

bool has_no_fold(const Term& formula) { return !logic::has_fold(formula); }

std::optional<Terms> few_places(const Terms& lows, const Terms& highs) {
  constexpr long most_places = 12;
  std::optional<Terms> fewest;
  for (const Term& low : lows) {
    for (const Term& high : highs) {
      const Term width = high - low;
      if (!width.is_constant() || width.value() >= (fewest ? std::ssize(*fewest) : most_places)) continue;
      fewest.emplace();
      for (long i = 0; i <= width.value(); ++i) fewest->push_back(low + logic::integer(i));
    }
  }
  return fewest;
}

Terms folds_of_state(const Terms& formulas) {
  return logic::collect(formulas, [](const Term& term) {
    return tactics::sums::is_series(term) && reads_state(term) && tactics::sums::converges(term).is_true();
  });
}

}  // namespace pagoda::planner::sums
