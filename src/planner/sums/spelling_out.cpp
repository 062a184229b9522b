// Facts that fix a whole board without saying so of each cell.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/known_cells.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

// How many points a box has, if it has any.
Term size_of_box(const logic::Opened& opened) {
  Terms sides;
  for (const Term& variable : opened.variables) {
    if (variable.sort() != Sort::integer) return {};
    const logic::Bounds bounds = logic::bounds_of(variable, range_of(opened));
    if (bounds.lower.size() != 1 || bounds.upper.size() != 1) return {};
    sides.push_back(bounds.upper[0] - bounds.lower[0] + logic::integer(1));
  }
  return logic::multiply(sides);
}

}  // namespace

// A count of none, one or all says where its condition holds.
std::optional<Term> spell_out_count(Chain& chain, const Term& fact) {
  const Terms counts = folds_of_state({fact});
  if (!logic::is_comparison(fact) || counts.size() != 1 || !counts[0].is(Op::sum)) return std::nullopt;
  const Term& count = counts[0];
  const logic::Opened opened = inside(count);
  const Term& body = opened.body;
  if (!body.is_number(1) && !(body.is(Op::conditional) && body[1].is_number(1) && body[2].is_number(0)))
    return std::nullopt;
  const auto is_met_by = [&](const Term& value) {
    return value && logic::expand(logic::substitute(fact[0], {count}, {value}) - fact[1]).is_number(0);
  };
  const Term range = range_of(opened);
  const Term is_counted =
      logic::logical_and({opened.condition, body.is_number(1) ? logic::boolean(true) : body[0]});
  Terms tests = logic::conjuncts(is_counted);
  std::erase_if(tests, [](const Term& test) { return !test.has(Op::application); });
  const Term size = logic::fold(Op::sum, opened.variables, range, logic::integer(1));
  const bool is_full = is_met_by(size_of_box(opened));
  const bool is_single = fact.is(Op::equal) && !is_full && is_met_by(logic::integer(1));
  if (tests.size() != 1 || (!is_full && !is_single && !is_met_by(logic::integer(0)))) return std::nullopt;

  deny_conclusion(chain);
  std::vector<Point> points;
  if (is_single) points.push_back(witness_sums(chain, {count, logic::integer(0)}));
  const Term where =
      is_single ? tactics::sums::same_point(opened.variables, points[0]) : logic::boolean(is_full);
  Terms region = logic::conjuncts(is_counted);
  std::erase(region, tests[0]);
  const Term lemma = logic::forall(opened.variables,
                                   logic::implies(logic::logical_and(region), logic::equal(tests[0], where)));
  const auto is_needed = [&](const Term& formula) {
    return !logic::has_quantifier(formula) && (has_no_fold(formula) || folds_of_state({formula}) == counts);
  };
  if (is_single)
    add_explained(chain, logic::substitute(is_counted, opened.variables, points[0]), is_needed,
                  [](Chain&) {});
  const auto explain = [&](Chain& side) {
    points.push_back(side.fresh("cell", logic::bound_sorts(count)));
    side.apply("fix", Words().terms(points.back()));
    witness_sums(side, {is_full ? size - count : count, logic::integer(0)}, points);
    if (is_full)
      side.apply("sum_closed_form", Words().witness(side.fresh("total", {Sort::integer})).term(size));
  };
  return add_explained(chain, lemma, is_needed, explain) ? std::optional(lemma) : std::nullopt;
}

// A cell that holds the whole of a sum leaves nothing for the others.
std::optional<Term> spell_out_heap(Chain& chain, const Term& fact) {
  const Terms cells = logic::collect({fact}, Op::application);
  if (!fact.is(Op::equal) || cells.size() != 1 || cells[0].sort() == Sort::boolean ||
      logic::has_fold(chain.goal().conclusion))
    return std::nullopt;
  const Point& heap = cells[0].arguments();
  for (const Term& sum : folds_of_state(chain.formulas())) {
    const logic::Opened opened = inside(sum);
    if (!sum.is(Op::sum) || logic::bound_sorts(sum) != mapped(heap, &Term::sort) ||
        opened.body != logic::function_of(cells[0])(opened.variables))
      continue;
    const Term elsewhere =
        logic::logical_and({opened.condition, tactics::sums::outside(opened.variables, {heap})});
    const Term lemma = logic::forall(opened.variables,
                                     logic::implies(elsewhere, logic::equal(opened.body, logic::integer(0))));
    const auto explain = [&](Chain& side) {
      const Point other = side.fresh("cell", logic::bound_sorts(sum));
      side.apply("fix", Words().terms(other));
      witness_sums(side, {sum, logic::integer(0)}, {heap, other});
      side.apply("sum_updates", Words().number(0));
      evaluate_folds(side);
    };
    const auto is_needed = [&](const Term& formula) {
      return has_no_fold(formula) || folds_of_state({formula}) == Terms{sum};
    };
    deny_conclusion(chain);
    return add_explained(chain, lemma, is_needed, explain) ? std::optional(lemma) : std::nullopt;
  }
  return std::nullopt;
}

// What holds between neighbours in a row holds between any two places. Then the cells are all the first, or
// stand in the order of their places, which is all that a count of inversions asks.
std::vector<Contents> spell_out_neighbours(Chain& chain, const Term& fact) {
  if (!fact.is(Op::forall) || logic::bound_sorts(fact) != std::vector{Sort::integer} || logic::has_fold(fact))
    return {};
  const logic::Opened all = inside(fact);
  const Term& x = all.variables[0];
  Terms options = logic::disjuncts(all.body);
  std::erase_if(options, [](const Term& option) { return !option.has(Op::application); });
  Terms reads = reads_of(all);
  const logic::Bounds bounds = logic::bounds_of(x, range_of(all));
  if (options.size() != 1 || !(options[0].is(Op::equal) || logic::is_comparison(options[0])) ||
      reads.size() != 2 || bounds.lower.size() != 1 || bounds.upper.size() != 1)
    return {};
  const logic::Function array = logic::function_of(reads[0]);
  if (array != logic::function_of(reads[1]) || array.domain != std::vector{Sort::integer}) return {};
  const auto place = [](const Term& read) { return read[0].is(Op::modulo) ? read[0][0] : read[0]; };
  if ((place(reads[0]) - place(reads[1])).is_number(1)) std::swap(reads[0], reads[1]);
  const Term one = logic::integer(1);
  const Term shift = reads[0][0] - x;
  if (!shift.is_constant() || place(reads[1]) - reads[0][0] != one) return {};

  const Term low = bounds.lower[0] + shift;
  const Term high = bounds.upper[0] + shift + logic::integer(reads[1][0].is(Op::modulo) ? 0 : 1);
  const auto relates = [&](const Term& a, const Term& b) {
    return logic::substitute(options[0], reads, {a, b});
  };
  const bool is_level = options[0].is(Op::equal);
  const Term rises = is_level ? Term() : relates(logic::zero(array.range), logic::number(1, array.range));
  const auto is_over_pairs = [&](const Term& fold) {
    return logic::bound_sorts(fold).size() == 2 && reads_array(fold, array);
  };
  if (is_level ? !relates(reads[0], reads[0]).is_true()
               : std::ranges::none_of(folds_of_state(chain.formulas()), is_over_pairs))
    return {};
  const auto of_places = [&](const Point& at) {
    const Term in_order = logic::logical_and(
        {logic::less_equal(low, at[0]), logic::less(at[0], at[1]), logic::less_equal(at[1], high)});
    return logic::implies(in_order, relates(array({at[0]}), array({at[1]})));
  };
  const auto explain = [&](Chain& side) {
    const Point at = side.fresh("cell", {Sort::integer, Sort::integer});
    side.apply("fix", Words().terms(at));
    side.apply(
        "first_change",
        Words()
            .witness(side.fresh("change", {Sort::integer}))
            .lambda({{x}, logic::logical_or({logic::equal(x, at[0]), relates(array({at[0]}), array({x}))})})
            .terms(at));
  };
  const Point pair = stand_ins({Sort::integer, Sort::integer});
  deny_conclusion(chain);
  if (!add_explained(chain, logic::forall(pair, of_places(pair)), has_no_fold, explain)) return {};
  const Term cell = is_level ? array({low}) : logic::number(rises.is_true() ? 1 : -1, array.range) * x;
  return {{array, {{x}, cell}}};
}

}  // namespace pagoda::planner::sums
