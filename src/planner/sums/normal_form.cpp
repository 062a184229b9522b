// Brings the folds of a goal, and what it says of them, into the form that the cuts work on.
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/ground.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_instances = 6;
constexpr size_t most_tuples = 400;

bool is_rich(const Term& term) {
  return tactics::sums::is_series(term) || term.is(Op::converges) || term.is(Op::power);
}

bool hides_rich_term(const Term& quantifier) {
  const logic::Opened opened = inside(quantifier);
  const Terms rich = logic::collect({opened.body}, is_rich);
  return std::ranges::any_of(rich,
                             [&](const Term& term) { return logic::contains_any(term, opened.variables); });
}

std::vector<Point> tuples(const std::vector<Sort>& sorts, const Terms& values) {
  std::vector<Point> result = {{}};
  for (const Sort sort : sorts) {
    std::vector<Point> longer;
    for (const Point& start : result) {
      for (const Term& value : values) {
        if (value.sort() != sort || longer.size() == most_tuples) continue;
        longer.push_back(start);
        longer.back().push_back(value);
      }
    }
    result = std::move(longer);
  }
  return result;
}

// Whether it speaks of what the cells hold, as in "each value occurs an even number of times".
bool ranges_over_values(const Term& quantifier) {
  const logic::Opened opened = inside(quantifier);
  const auto has_in = [&](Op op) {
    return logic::any_subterm({opened.body}, [&](const Term& term) {
      return term.is(op) && term.has(Op::application) && logic::contains_any(term, opened.variables);
    });
  };
  return has_in(Op::equal) && !has_in(Op::application);
}

// The instances that speak of a fold or a power in the goal; failing that, those at the cells it names.
std::vector<Point> useful_instances(const Term& quantifier, const Terms& formulas) {
  Terms indices;
  for (const Term& cell : logic::collect(formulas, Op::application)) {
    for (const Term& index : cell.arguments()) add_once(indices, index);
  }
  Terms values = logic::free_variables(formulas);
  for (const Term& index : indices) add_once(values, index);
  Terms present = logic::collect(formulas, is_rich);
  for (const Term& series : Terms(present)) present.push_back(tactics::sums::converges(series));
  const Terms fixed = logic::collect({quantifier}, is_rich);
  const auto is_match = [&](const Term& term) {
    return std::count(present.begin(), present.end(), term) > std::count(fixed.begin(), fixed.end(), term);
  };
  std::vector<Point> instances = tuples(logic::bound_sorts(quantifier), values);
  std::erase_if(instances, [&](const Point& point) {
    const Terms rich = logic::collect({logic::open(quantifier, point).body}, is_rich);
    return std::ranges::none_of(rich, is_match);
  });
  if (instances.empty()) {
    const auto is_constant = [](const Term& index) { return index.is_constant(); };
    if (!std::ranges::all_of(indices, is_constant)) std::erase_if(indices, is_constant);
    instances = tuples(logic::bound_sorts(quantifier),
                       ranges_over_values(quantifier) ? logic::collect(formulas, Op::application) : indices);
  }
  if (instances.size() > most_instances) instances.resize(most_instances);
  return instances;
}

// What a universal fact compares, added up over its range.
Terms sums_of_comparisons(const Term& fact) {
  const Term& quantifier = fact.is(Op::logical_not) ? fact[0] : fact;
  if (!quantifier.is(fact == quantifier ? Op::forall : Op::exists)) return {};
  const logic::Opened opened = inside(quantifier);
  Terms sums;
  for (const Term& atom : logic::collect({opened.body}, logic::is_comparison)) {
    const Term sum = logic::fold(Op::sum, opened.variables, range_of(opened), atom[0]);
    if (sum.is(Op::sum) && reads_state(sum) && tactics::sums::converges(sum).is_true()) sums.push_back(sum);
  }
  return sums;
}

void instantiate_hypotheses(Chain& chain) {
  const Terms formulas = chain.formulas();
  const logic::Goal goal = chain.goal();
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) {
    const Term& quantifier = hypothesis.formula;
    if (!quantifier.is(Op::forall) || !hides_rich_term(quantifier)) continue;
    for (const Point& point : useful_instances(quantifier, formulas)) {
      chain.apply("instantiate", Words().term(quantifier).terms(point));
    }
  }
}

}  // namespace

void normalise(Chain& chain) {
  chain.apply("sum_updates", Words().number(1));
  instantiate_hypotheses(chain);
  trim_ranges(chain);
  chain.apply("sum_updates", Words().number(1));
  evaluate_folds(chain);
  show_convergence(chain);
}

void close_false_cases(Chain& chain) {
  const auto is_plain = [](const Term& formula) {
    return !logic::has_quantifier(formula) && !logic::has_fold(formula);
  };
  for (const Term& fact : chain.goal().denial()) {
    Terms options = logic::disjuncts(fact);
    if (options.size() < 2 || !logic::has_quantifier(fact)) continue;
    const auto smallest = std::ranges::min_element(options, {}, &Term::size);
    if (logic::has_fold(*smallest)) continue;
    const auto refute = [&](const logic::Goal& goal) {
      Chain side(goal, chain.search().limited(tuning::kLeastQuery));
      drop_hypotheses(side, [&](const Term& formula) { return !is_plain(formula); });
      Outcome outcome = Ground(side).prove_linear();
      if (outcome.proved() || smallest->has(Op::application)) return outcome;
      return side.conclude(side.search().solve(side.goal(), tuning::kLeastQuery));
    };
    const Term denied = logic::logical_not(*smallest);
    const bool is_new = !is_in(denied, chain.formulas());
    const Chain before = chain;
    if (!chain.apply("have", Words().term(denied), refute)) continue;
    options.erase(smallest);
    const bool follows =
        chain.apply("have", Words().term(logic::logical_or(options)), [&](const logic::Goal& goal) {
          Chain side(goal, chain.search());
          drop_hypotheses(side, [&](const Term& formula) { return formula != denied && formula != fact; });
          return side.conclude(side.search().solve(side.goal(), tuning::kLeastQuery));
        });
    if (!follows) chain = before;
    if (follows)
      drop_hypotheses(chain,
                      [&](const Term& formula) { return formula == fact || (is_new && formula == denied); });
  }
}

void take_out_factors(Chain& chain) {
  const Terms stated = logic::collect(chain.formulas(), Op::sum);
  Terms sums = stated;
  for (const Term& fact : chain.goal().denial()) append(sums, sums_of_comparisons(fact));
  for (const Term& sum : sums) {
    const logic::Opened opened = inside(sum);
    const logic::Polynomial polynomial = logic::Polynomial::of(opened.body);
    Terms parts;
    bool has_factor = false;
    bool bears_on_goal = is_in(sum, stated);
    for (const auto& [monomial, coefficient] : polynomial.monomials()) {
      Terms varying = {logic::integer(1)};
      Terms fixed = {logic::number(coefficient, sum.sort())};
      for (const Term& factor : monomial)
        (logic::contains_any(factor, opened.variables) ? varying : fixed).push_back(factor);
      const Term plain = logic::fold(Op::sum, opened.variables, opened.condition, logic::multiply(varying));
      has_factor = has_factor || (fixed.size() > 1 && (is_in(sum, stated) || varying.size() > 1 ||
                                                       reads_state(logic::multiply(fixed))));
      bears_on_goal = bears_on_goal || is_in(plain, stated);
      parts.push_back(logic::multiply(fixed) * plain);
    }
    if (has_factor && bears_on_goal) witness_sums(chain, {sum - logic::add(parts), logic::integer(0)});
  }
}

}  // namespace pagoda::planner::sums
