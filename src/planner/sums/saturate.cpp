// The order in which the general procedure tries its widenings.
#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/saturation.hpp"

namespace pagoda::planner::sums {

namespace {

using S = Saturation;

// Each widening brings cuts that lead nowhere, and makes guesses dearer. So those of different kinds are
// tried apart, from where the plain cuts ran out.
Outcome saturate_in_branches(const logic::Goal& goal, const Search& search) {
  const auto share = [&](double fraction) { return search.limited(fraction * search.work_left()); };
  const bool has_folds = logic::has_fold(logic::logical_and(goal.denial()));
  Saturation plain(goal, search, true);
  Outcome outcome = plain.run({}, share(0.7));
  if (!is_decided(outcome)) outcome = fails_when_small(goal, search);
  if (!is_decided(outcome) && plain.has_changes()) {
    outcome = S(plain).run({&S::add_changes, &S::add_witnesses, &S::add_changes, &S::add_changes,
                            &S::add_witnesses, &S::add_changes},
                           share(0.5));
  }
  if (is_decided(outcome)) return outcome;
  const bool wanted_work = outcome.wants_work;
  outcome = plain.run({&S::regroup, &S::renumber, &S::add_witnesses, &S::add_maps, &S::add_points,
                       &S::add_changes, &S::add_witnesses, &S::add_changes, &S::add_witnesses},
                      share(has_folds ? 0.9 : 1));
  if (is_decided(outcome)) return outcome;
  Outcome last = has_folds ? plain.prove_by_arithmetic(share(0.5)) : outcome;
  return !last.proved() && (wanted_work || outcome.wants_work) ? out_of_work() : last;
}

// Two sums in the conclusion, of which one reads a cell that the other does not.
bool compares_moved_sums(const logic::Goal& goal) {
  std::set<Terms> reads;
  for (const Term& sum : logic::collect({goal.conclusion}, Op::sum)) {
    Terms own = reads_of(inside(sum));
    std::erase_if(own, [](const Term& read) { return read.has(Op::conditional); });
    sort_unique(own);
    reads.insert(own);
  }
  return reads.size() > 1;
}

}  // namespace

Outcome saturate(const logic::Goal& goal, const Search& search) try {
  const Terms denial = goal.denial();
  Chain scratch(goal, search);
  if (!logic::has_fold(logic::logical_and(denial)) && changes_of(denial).empty() &&
      extremes_of(denial).empty() && choose_inverses(scratch).empty())
    return open_because("the solver could not decide it");
  // A guess cannot dodge an equation, so an identity is first sought with those alone.
  const bool is_identity = std::ranges::any_of(denial, [](const Term& fact) {
    return fact.is(Op::logical_not) && logic::is_comparison(fact[0]) && fact.has(Op::sum);
  });
  Outcome outcome = prove_linear_part(goal, search.limited(search.work_left() / 4));
  if (outcome.proved()) return outcome;
  if (compares_moved_sums(goal)) outcome = S(goal, search, false).prove_by_equation();
  if (is_identity && !outcome.proved())
    outcome = S(goal, search, false).run({&S::regroup, &S::renumber}, search.limited(search.work_left() / 2));
  if (!outcome.proved()) outcome = saturate_in_branches(goal, search);
  return is_decided(outcome)
             ? outcome
             : Outcome{.reason = outcome.reason, .wants_work = search.exhausted() || outcome.wants_work};
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner::sums
