// Closed forms: by the summation tactic where it applies, else by a guess that induction confirms.
#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

using logic::Polynomial;

constexpr long highest_degree = 4;
constexpr long spare_samples = 3;

// The sum of which `claim` says that it converges.
Term sum_behind(const Term& claim) {
  logic::Opened opened = inside(claim);
  opened.op = Op::sum;
  return logic::close(opened);
}

// Newton's interpolation through values[i] at i, if it has a low degree.
std::optional<Term> fit_polynomial(Terms values, const Term& index) {
  Term fitted = logic::real(0);
  Term basis = logic::real(1);
  for (long degree = 0; degree <= highest_degree; ++degree) {
    fitted = fitted + values.front() * basis;
    basis = basis * (index - logic::integer(degree)) * logic::real(mpq_class(1, degree + 1));
    for (size_t i = 0; i + 1 < values.size(); ++i) values[i] = logic::expand(values[i + 1] - values[i]);
    values.pop_back();
    if (std::ranges::all_of(values, [](const Term& t) { return t.is_number(0); })) {
      const Term expanded = logic::expand(fitted);
      return logic::as_integer(expanded).value_or(expanded);
    }
  }
  return std::nullopt;
}

// A polynomial on each residue class of `count` that gives partials[count].
std::optional<Term> fit_quasi_polynomial(const Terms& partials, const Term& count, long period) {
  std::optional<Term> fitted;
  const Term size = logic::integer(period);
  for (long residue = 0; residue < period; ++residue) {
    Terms values;
    for (long i = 0; i <= highest_degree + spare_samples; ++i) {
      values.push_back(partials[static_cast<size_t>(i * period + residue)]);
    }
    const std::optional<Term> piece = fit_polynomial(values, logic::floor_divide(count, size));
    if (!piece) return std::nullopt;
    const Term is_here = logic::equal(logic::modulo(count, size), logic::integer(residue));
    fitted = fitted ? logic::conditional(is_here, *piece, *fitted) : *piece;
  }
  return fitted;
}

// Guesses, in `n`, for the fold of the terms from `low` to n.
Terms fitted_partials(const Term& series, const logic::Opened& opened, const Term& low, const Term& rest) {
  constexpr long longest_period = 4;
  const Term& n = opened.variables.front();
  const Term unit = tactics::sums::identity(series.op(), series.sort());
  const Term term = logic::conditional(rest, opened.body, unit);
  Terms partials = {unit};
  for (long i = 0; i < longest_period * (highest_degree + spare_samples + 1); ++i) {
    const Term next = logic::substitute(term, {n}, {low + logic::integer(i)});
    if (!next.is_constant()) return {};
    partials.push_back(tactics::sums::combine(series.op(), {partials.back(), next}));
  }
  const Term count = n - low + logic::integer(1);
  for (long period = 1; period <= longest_period; ++period) {
    if (const auto fitted = fit_quasi_polynomial(partials, count, period)) return {*fitted};
  }
  // A telescoping series often leaves a polynomial over a linear term.
  for (long shift = 1; shift <= 3; ++shift) {
    Terms scaled = partials;
    for (size_t i = 0; i < scaled.size(); ++i)
      scaled[i] = scaled[i] * logic::integer(shift + static_cast<long>(i));
    if (const auto fitted = fit_quasi_polynomial(scaled, count, 1)) {
      return {logic::divide(*fitted, count + logic::integer(shift))};
    }
  }
  return {};
}

// What an equation in the goal says the fold is, with n in place of its upper bound.
Terms stated_partials(const Term& series, const Term& n, const Term& high, const Terms& formulas) {
  Terms guesses;
  for (const Term& equation : logic::collect(formulas, Op::equal)) {
    if (equation[0].sort() == Sort::boolean || !logic::contains(equation, series)) continue;
    const std::vector<Polynomial> sides = Polynomial::of(equation[0] - equation[1]).coefficients_in(series);
    if (sides.size() != 2) continue;
    const Term value = logic::divide(-sides[0].term(Sort::real), sides[1].term(Sort::real));
    for (const Term& size : logic::free_variables({high})) {
      const std::optional<Term> solved = logic::solve_for(size, logic::equal(high, n));
      if (!solved || logic::contains(value, series) || reads_state(value)) continue;
      const Term guess = logic::substitute(value, {size}, {*solved});
      guesses.push_back(logic::as_integer(guess).value_or(guess));
    }
  }
  return guesses;
}

bool evaluate_by_induction(Chain& chain, const Term& series) {
  if (logic::bound_sorts(series) != std::vector{Sort::integer}) return false;
  const logic::Opened opened = inside(series);
  const Term& n = opened.variables.front();
  const logic::Bounds bounds = logic::bounds_of(n, opened.condition);
  if (bounds.lower.size() != 1 || bounds.upper.size() != 1) return false;
  const Term& low = bounds.lower.front();
  const Term& high = bounds.upper.front();
  Terms guesses = fitted_partials(series, opened, low, bounds.rest);
  if (guesses.empty()) guesses = stated_partials(series, n, high, chain.formulas());
  for (const Term& guess : guesses) {
    for (const Term& end : {high, logic::maximum(high, low - logic::integer(1))}) {
      Words words;
      words.witness(chain.fresh("n", {Sort::integer})).terms({series, low, end}).lambda({{n}, guess});
      if (chain.apply("fold_induction", words)) return true;
    }
  }
  return false;
}

bool evaluate(Chain& chain, const Term& series) {
  if (series.is(Op::sum) &&
      chain.apply("sum_closed_form", Words().witness(chain.fresh("total", {series.sort()})).term(series))) {
    return true;
  }
  return evaluate_by_induction(chain, series);
}

}  // namespace

void evaluate_folds(Chain& chain) {
  constexpr size_t most_folds = 40;
  Terms seen;
  // A value may be put inside another fold, and a flattened sum is a new one, so look again after each.
  for (bool again = true; again && seen.size() < most_folds;) {
    again = false;
    Terms folds = logic::collect(chain.formulas(), tactics::sums::is_series);
    for (const Term& claim : logic::collect(chain.formulas(), Op::converges))
      folds.push_back(sum_behind(claim));
    for (const Term& series : folds) {
      if (reads_state(series) || !add_once(seen, series)) continue;
      again = evaluate(chain, series) || chain.apply("sum_flatten", Words().term(series));
      if (again) break;
    }
  }
}

void show_convergence(Chain& chain) {
  const Terms claims = logic::collect(chain.formulas(), Op::converges);
  const Terms given = chain.goal().denial();
  const auto is_given = [&](const Term& claim) { return is_in(claim, given); };
  const Terms context = chain.formulas();
  for (const Term& claim : claims) {
    if (is_given(claim) || !reads_state(claim)) continue;
    const Term sum = sum_behind(claim);
    Terms known;
    for (const Term& other : claims) {
      if (other != claim && is_given(other) && logic::bound_sorts(other) == logic::bound_sorts(claim)) {
        known.push_back(sum_behind(other));
      }
    }
    const std::vector<Point> points = named_points({sum}, context);
    if (known.empty()) {
      for (const auto& fill : fillings(sum, context)) {
        if (const Term filled = fill(sum); filled.is(Op::sum)) known.push_back(filled);
      }
    }
    Words words;
    words.witness(chain.fresh("at", logic::bound_sorts(sum))).term(sum);
    chain.apply("fold_converges", words.number(std::ssize(known)).terms(known).points(points));
  }
}

}  // namespace pagoda::planner::sums
