// Tries ever larger sets of facts about the goal's folds, and hands each to the arithmetic planner.
#include "planner/sums/plan.hpp"

#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

using tactics::sums::Combination;

// What an attempt adds to the goal.
struct Recipe {
  bool signs = false;        // a witness for each fold as it is stated
  bool compared = false;     // for each combination of sums, after re-indexing
  bool points = false;       // the terms at named points are taken out first
  bool envelopes = false;    // each sum is compared with its values on filled arrays
  bool second_look = false;  // the witnesses are points too, and folds in their terms get witnesses
  long reach = 2;
};

constexpr Recipe recipes[] = {
    {},
    {.signs = true},
    {.compared = true, .points = true},
    {.points = true, .envelopes = true},
    {.signs = true, .compared = true},
    {.signs = true, .compared = true, .points = true, .second_look = true, .reach = 4},
};

std::vector<Point> points_for(const Term& total, const logic::Goal& goal, const Terms& context) {
  const Terms sums = Combination::of(total).sums;
  std::vector<Point> points = named_points(sums, context);
  for (const Point& point : distant_points(sums.front(), goal, std::vector(points))) add_once(points, point);
  return points;
}

class Attempt {
 public:
  Attempt(const logic::Goal& goal, const Search& search, const Recipe& recipe)
      : chain_(goal, search), recipe_(recipe) {}

  Chain run() {
    if (recipe_.signs) add_signs();
    chain_.apply("sum_updates", Words().number(1));
    instantiate_hypotheses(chain_);
    trim_ranges(chain_);
    chain_.apply("sum_updates", Words().number(1));
    evaluate_folds(chain_);
    context_ = recipe_.second_look || !recipe_.signs ? chain_.formulas() : stated_;
    subject_ = chain_.formulas();
    show_convergence(chain_);
    peel_products(chain_, context_, recipe_.signs);
    const bool has_compared = recipe_.compared && add_comparisons();
    if (recipe_.points && (!has_compared || recipe_.second_look)) add_each(single_sums(subject_));
    if (recipe_.envelopes) add_envelopes();
    if (recipe_.second_look) add_signs();
    evaluate_folds(chain_);
    relate_powers(chain_, recipe_.reach);
    return chain_;
  }

 private:
  void add_signs() {
    stated_ = chain_.formulas();
    witness_products_and_xorsums(chain_);
    for (const Comparison& single : single_sums(stated_)) {
      if (reads_state(single.total) && add_once(witnessed_, single)) witness_sums(chain_, single);
    }
  }

  void add_each(const std::vector<Comparison>& comparisons) {
    for (const Comparison& comparison : comparisons) {
      if (!comparison.total.has(Op::sum)) continue;
      const std::vector<Point> points =
          recipe_.points ? points_for(comparison.total, chain_.goal(), context_) : std::vector<Point>();
      witness_sums(chain_, comparison, points);
    }
  }

  bool add_comparisons() {
    const logic::Substitution flat = flatten_sums(chain_);
    const logic::Substitution realigned = realign_sums(chain_);
    Terms formulas = subject_;
    for (Term& formula : formulas) formula = logic::substitute(logic::substitute(formula, flat), realigned);
    std::vector<Comparison> comparisons = stated_combinations(formulas);
    for (const Comparison& difference : differences(formulas)) add_once(comparisons, difference);
    if (recipe_.signs) add_copies(realigned, comparisons);
    add_each(comparisons);
    return !comparisons.empty();
  }

  // A row that is joined from copies of another has that one's sum several times.
  void add_copies(const logic::Substitution& realigned, std::vector<Comparison>& comparisons) const {
    for (const auto& [series, regrouped] : realigned) {
      const Terms parts = logic::collect({regrouped}, Op::sum);
      for (const Term& original : logic::collect(subject_, Op::sum)) {
        if (parts.size() != 2 || realigned.contains(original) || original.sort() != series.sort() ||
            logic::bound_sorts(original) != logic::bound_sorts(series))
          continue;
        for (const Term& part : parts) add_once(comparisons, {part - original, logic::integer(0)});
      }
    }
  }

  void add_envelopes() {
    std::vector<Comparison> comparisons = single_sums(subject_);
    for (const Comparison& combination : stated_combinations(subject_)) comparisons.push_back(combination);
    for (const Comparison& comparison : comparisons) {
      for (const auto& fill : fillings(comparison.total, subject_)) {
        const Term envelope = fill(comparison.total);
        if (!envelope.has(Op::sum) || envelope == comparison.total) continue;
        const std::vector<Point> points = points_for(comparison.total, chain_.goal(), context_);
        witness_sums(chain_, {comparison.total - envelope, comparison.modulus}, points);
      }
    }
  }

  Chain chain_;
  Recipe recipe_;
  Terms stated_;
  Terms context_;  // where points are looked for
  Terms subject_;  // where sums are looked for
  std::vector<Comparison> witnessed_;
};

// The base of a power and the inside of a fold are hidden from the solver.
bool is_nonlinear_outside_folds(const logic::Goal& goal) {
  bool found = false;
  logic::visit(goal.formulas(), [&](const Term& term) {
    found = found || (logic::is_nonlinear(term) && !term.is(Op::algebraic));
    return !found && !term.is(Op::power) && !tactics::sums::is_series(term) && !term.is(Op::converges);
  });
  return found;
}

// Several sums, and a conclusion that is no bound on just one.
bool calls_for_comparison(const logic::Goal& goal) {
  const auto count_sums = [](const Terms& formulas) {
    return logic::collect(formulas, [](const Term& t) { return t.is(Op::sum) && reads_state(t); }).size();
  };
  return count_sums(goal.formulas()) > 1 &&
         !(goal.conclusion.is(Op::less_equal) && count_sums({goal.conclusion}) == 1);
}

// The move that clears a xorsum is at its witness, so no instance can be found without one.
bool seeks_term_of_xorsum(const logic::Goal& goal) {
  return logic::any_subterm({goal.conclusion},
                            [](const Term& term) { return term.is(Op::exists) && term.has(Op::xorsum); });
}

// Each recipe gets a quick solver call, and if that settles nothing the arithmetic planner: at once for a
// nonlinear goal, else after the other recipes.
class Trials {
 public:
  Trials(const logic::Goal& goal, const Search& search) : goal_(goal), search_(search), tried_({goal}) {}

  Outcome run() {
    // The lemmas may already say all that matters of the sums.
    if (logic::has_nonlinear(goal_.formulas()) && note(search_.solve(goal_, tuning::kQuickQuery)))
      return outcome_;
    std::vector<Recipe> order(std::begin(recipes), std::end(recipes));
    if (calls_for_comparison(goal_)) std::swap(order[1], order[2]);
    if (seeks_term_of_xorsum(goal_))
      std::stable_partition(order.begin(), order.end(),
                            [](const Recipe& one) { return one.signs && !one.compared; });
    for (const Recipe& recipe : order) {
      if (search_.exhausted() || try_recipe(recipe)) return outcome_;
    }
    // Often the solver was only just short of time.
    for (const Chain& chain : postponed_) {
      const Work work = std::min(tuning::kQuery, search_.work_left() / 4);
      if (note(chain.conclude(search_.solve(chain.goal(), work)))) return outcome_;
    }
    for (const Chain& chain : postponed_) {
      if (search_.exhausted() || work_on(chain)) break;
    }
    return outcome_;
  }

 private:
  bool try_recipe(const Recipe& recipe) try {
    const Chain chain = Attempt(goal_, search_, recipe).run();
    const logic::Goal& left = chain.goal();
    if (!add_once(tried_, left)) return false;
    if (!has_series(left)) return work_on(chain);
    if (try_without_products(chain)) return true;
    const Outcome quick = search_.solve(left, tuning::kQuickQuery);
    if (note(chain.conclude(quick))) return true;
    const bool has_more_to_say =
        left.has(Op::bitwise_xor) || left.has(Op::gcd) || left.has(Op::least) || left.has(Op::greatest);
    if (has_more_to_say || (!quick.model && is_nonlinear_outside_folds(left))) return work_on(chain);
    if (!quick.model) postponed_.push_back(chain);
    return false;
  } catch (const Unsupported& failure) {
    if (outcome_.reason.empty()) outcome_.reason = failure.what();
    return false;
  }

  // A board's area, or the row of a numbered cell, is mostly just a number to an argument about sums.
  bool try_without_products(Chain chain) {
    if (!chain.goal().has(Op::application) || !is_nonlinear_outside_folds(chain.goal())) return false;
    if (!chain.apply("generalise")) return false;
    const Outcome outcome = search_.solve(chain.goal(), tuning::kSideQuery);
    return outcome.proved() && note(chain.conclude(outcome));
  }

  static bool has_series(const logic::Goal& goal) {
    return goal.has(Op::sum) || goal.has(Op::product) || goal.has(Op::xorsum) || goal.has(Op::converges);
  }

  // A goal that has lost all its folds gains little from a later recipe.
  bool work_on(const Chain& chain) {
    const double share = has_series(chain.goal()) ? 0.5 : 0.8;
    return note(chain.conclude(search_.limited(share * search_.work_left()).prove_arithmetic(chain.goal())));
  }

  bool note(Outcome latest) {
    if (latest.model && fails_in(goal_, *latest.model)) {
      latest.status = Outcome::Status::countermodel;
    }
    if (latest.proved() || latest.model || !outcome_.model) outcome_ = std::move(latest);
    return is_decided(outcome_);
  }

  const logic::Goal& goal_;
  const Search& search_;
  std::vector<logic::Goal> tried_;
  std::vector<Chain> postponed_;
  Outcome outcome_;
};

}  // namespace

Outcome plan(const logic::Goal& goal, const Search& search) { return Trials(goal, search).run(); }

}  // namespace pagoda::planner::sums
