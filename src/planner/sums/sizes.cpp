// Arguments about the size of a range: a small one may show a goal false, and one more term may be all that
// its proof needs.
#include "logic/abstraction.hpp"
#include "planner/strategy.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr Work work_of_trials = 4e3;
constexpr long most_few_items = 3;
constexpr long most_small_cases = 260;
constexpr long largest_small_value = 64;

// The variables in the bounds of a binder, and of those inside it.
void add_sizes(const Term& binder, const std::string& stem, bool with_lower, Terms& sizes) {
  const logic::Opened opened = logic::open(binder, stand_ins(logic::bound_sorts(binder), stem));
  for (const Term& variable : opened.variables) {
    if (variable.sort() != Sort::integer) continue;
    logic::Bounds bounds = logic::bounds_of(variable, range_of(opened));
    if (with_lower) append(bounds.upper, bounds.lower);
    for (const Term& size : logic::free_variables(bounds.upper)) {
      if (size.sort() == Sort::integer && !size.name().starts_with("?")) add_once(sizes, size);
    }
  }
  for (const Term& inner : logic::collect({opened.condition, opened.body}, &Term::is_binder)) {
    if (logic::contains_any(inner, opened.variables)) add_sizes(inner, stem + "?", with_lower, sizes);
  }
}

// Nothing if the goal has no such size.
std::optional<Outcome> fails_at_size(const logic::Goal& goal, const Terms& sizes, long least, Means means,
                                     const Search& search) {
  logic::Goal plain;
  for (const Term& fact : goal.denial()) {
    if (!logic::has_quantifier(fact) && !logic::has_opaque(fact) && !fact.has(Op::application))
      plain.assume(fact);
  }
  // As many sizes as can be are `least`; the others are not much more.
  for (const Term& size : sizes) plain.assume(logic::less_equal(size, logic::integer(least + 3)));
  Outcome chosen;
  for (const Term& size : sizes) {
    const logic::Goal near =
        plain.assuming(logic::between(logic::integer(least), size, logic::integer(least + 1)));
    if (Outcome outcome = search.solve(near, tuning::kLeastQuery); outcome.model) {
      plain = near;
      chosen = std::move(outcome);
    }
  }
  if (!chosen.model) return std::nullopt;
  logic::Substitution values;
  for (const Term& size : sizes) values[size] = chosen.model->evaluate(size);
  const logic::Goal written =
      search.apply("unroll", {std::to_string(most_small_cases)}, goal.substituted(values))[0];
  if (logic::any_subterm(written.formulas(), tactics::sums::is_series)) return Outcome();
  Outcome outcome =
      calls_for_trials(written) ? fails_at_small_numbers(written, search.limited(work_of_trials)) : Outcome();
  if (!outcome.model && means == Means::all)
    outcome = small_countermodel(written, largest_small_value, search, tuning::kLeastQuery);
  if (!outcome.model) return Outcome();
  for (const auto& [size, value] : values) outcome.model->variables[size] = value;
  return outcome;
}

// Proves the conclusion with each k from `first` up to the size in its place.
Outcome prove_from(const logic::Goal& goal, const Term& size, long first, const Search& search) {
  const Term k = logic::variable("?size", Sort::integer);
  const Term general = logic::forall({k}, logic::implies(logic::between(logic::integer(first), k, size),
                                                         logic::substitute(goal.conclusion, {size}, {k})));
  return search.by("have", {logic::print(general)}, goal, [&](const logic::Goal& part, size_t index) {
    Chain chain(part, search);
    if (index == 1) {
      chain.apply("instantiate", Words().terms({general, size}));
      chain.apply("drop", Words().number(std::ssize(part.hypotheses)));
      return chain.conclude(search.prove(chain.goal()));
    }
    // What is known of the folds over the whole range says little of a part.
    drop_hypotheses(chain, [&](const Term& formula) {
      return logic::has_fold(formula) && logic::contains(formula, size);
    });
    chain.apply("skolemise");
    Terms fresh = logic::free_variables({chain.goal().conclusion});
    std::erase_if(fresh,
                  [&](const Term& v) { return logic::contains(logic::logical_and(part.denial()), v); });
    if (fresh.empty()) return open_because("there is no size to count down");
    const Term step = *std::ranges::min_element(fresh, {}, &Term::name);
    if (!chain.apply("induct", Words().terms({step, step})))
      return open_because("there is no size to count down");
    const long place = std::ssize(chain.goal().hypotheses) - 1;
    chain.apply("instantiate",
                Words().terms({chain.goal().hypotheses.back().formula, step - logic::integer(1)}));
    chain.apply("drop", Words().number(place));
    const Term is_first = logic::less_equal(step, logic::integer(first));
    const auto prove_first = [&](const logic::Goal& base) { return search.prove_arithmetic(base); };
    if (!chain.apply("cases", Words().term(is_first), prove_first))
      return open_because("it fails at the first size");
    if (!chain.apply("simplify")) return chain.conclude(search.prove_arithmetic(chain.goal()));
    trim_ranges(chain);
    chain.apply("simplify");
    return chain.conclude(plan_without_induction(chain.goal(), search));
  });
}

}  // namespace

Outcome fails_when_small(const logic::Goal& goal, const Search& search, Means means) try {
  if (goal.has(Op::converges) || goal.has(Op::path)) return {};
  Terms sizes;
  for (const Term& binder : logic::collect(goal.formulas(), &Term::is_binder))
    add_sizes(binder, "?", true, sizes);
  bool has_small_size = false;
  for (const long least : {1, 3}) {
    const std::optional<Outcome> outcome = fails_at_size(goal, sizes, least, means, search);
    if (outcome && is_decided(*outcome)) return *outcome;
    has_small_size = has_small_size || outcome;
  }
  return has_small_size || means != Means::all ? Outcome() : fails_on_plain_board(goal, search);
} catch (const Unsupported&) {
  return {};
}

std::optional<Outcome> prove_for_few_items(const logic::Goal& goal, const Strategy& strategy) {
  logic::Goal plain;
  for (const Term& fact : goal.denial()) {
    if (!logic::has_opaque(fact) && !fact.has(Op::application) && !logic::has_nonlinear({fact}))
      plain.assume(fact);
  }
  if (std::ranges::none_of(plain.formulas(), logic::has_quantifier)) return std::nullopt;
  Terms sizes;
  for (const Term& fold : folds_of_state(goal.formulas())) add_sizes(fold, "?", false, sizes);
  for (const Term& size : sizes) {
    const auto at_most = [&](long most) {
      return logic::between(logic::integer(0), size, logic::integer(most));
    };
    const auto is_at_most = [&](long most) {
      return strategy.search.solve(plain.concluding(at_most(most)), tuning::kLeastQuery).proved();
    };
    if (!is_at_most(most_few_items)) continue;
    long most = 1;
    while (most < most_few_items && !is_at_most(most)) ++most;
    Chain chain(goal, strategy.search);
    deny_conclusion(chain);
    const bool is_bounded = chain.apply("have", Words().term(at_most(most)), [&](const logic::Goal& bound) {
      Chain side(bound, strategy.search);
      drop_hypotheses(side, [&](const Term& formula) { return !is_in(formula, plain.formulas()); });
      return side.conclude(strategy.search.solve(side.goal(), tuning::kLeastQuery));
    });
    if (!is_bounded) continue;
    const Words cases = Words().term(size).number(0).number(most + 1);
    Outcome outcome = chain.conclude(
        strategy.search.by("values", cases.text(), chain.goal(),
                           [&](const logic::Goal& one, size_t /*index*/) { return strategy.prove(one); }));
    if (outcome.model && fails_in(goal, *outcome.model)) outcome.status = Outcome::Status::countermodel;
    return outcome;
  }
  return std::nullopt;
}

Outcome prove_by_size(const logic::Goal& goal, const Search& search) {
  Terms sizes;
  for (const Term& series : logic::collect({goal.conclusion}, tactics::sums::is_series))
    add_sizes(series, "?", false, sizes);
  Outcome outcome = open_because("the solver cannot rule out that it fails");
  for (size_t i = 0; i < std::min<size_t>(sizes.size(), 2); ++i) {
    for (const long first : {0, 1}) {
      outcome = prove_from(goal, sizes[i], first, search.limited(0.7 * search.work_left()));
      if (outcome.proved()) return outcome;
    }
  }
  return {.reason = outcome.reason, .wants_work = outcome.wants_work};
}

}  // namespace pagoda::planner::sums
