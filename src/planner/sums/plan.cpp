// Tries ever larger sets of facts about the goal's folds, and hands each to the arithmetic planner.
#include "planner/sums/plan.hpp"

#include "planner/sums/steps.hpp"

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
  double seconds = 1;
};

constexpr Recipe recipes[] = {
    {},
    {.signs = true},
    {.compared = true, .points = true},
    {.signs = true, .compared = true},
    {.points = true, .envelopes = true},
    {.signs = true, .compared = true, .points = true, .second_look = true, .reach = 4, .seconds = 2},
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
    peel_products(chain_, context_);
    if (recipe_.compared) add_comparisons();
    if (recipe_.points) add_each(single_sums(subject_));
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

  void add_comparisons() {
    const logic::Substitution flat = flatten_sums(chain_);
    const logic::Substitution realigned = realign_sums(chain_);
    Terms formulas = subject_;
    for (Term& formula : formulas) formula = logic::substitute(logic::substitute(formula, flat), realigned);
    std::vector<Comparison> comparisons = stated_combinations(formulas);
    for (const Comparison& difference : differences(formulas)) add_once(comparisons, difference);
    add_each(comparisons);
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

bool fails_in(const logic::Goal& goal, const logic::Model& model) {
  return model.evaluate(logic::logical_and(goal.denial())).is_true();
}

}  // namespace

Outcome plan(const logic::Goal& goal, const Search& search) {
  Outcome outcome;
  std::vector<logic::Goal> tried;
  for (const Recipe& recipe : recipes) {
    if (search.exhausted()) break;
    try {
      const Chain chain = Attempt(goal, search, recipe).run();
      if (!add_once(tried, chain.goal())) continue;
      Outcome latest = chain.conclude(search.limited(recipe.seconds).prove_arithmetic(chain.goal()));
      if (latest.proved()) return latest;
      if (latest.model && fails_in(goal, *latest.model)) {
        latest.status = Outcome::Status::countermodel;
        return latest;
      }
      if (latest.model || !outcome.model) outcome = std::move(latest);
    } catch (const Unsupported& failure) {
      if (outcome.reason.empty()) outcome.reason = failure.what();
    }
  }
  return outcome;
}

}  // namespace pagoda::planner::sums
