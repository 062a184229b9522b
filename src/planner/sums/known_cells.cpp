// The end that a claim rules out often fixes the whole board: all cells are covered, all are equal, or one
// peg is left. Then the folds over the board read no array, and have closed forms.
#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_guessed_arrays = 4;

struct Contents {
  logic::Function array;
  logic::Lambda cell;
};

bool reads_array(const Term& term, const logic::Function& array) {
  return logic::any_subterm({term}, [&](const Term& part) {
    return part.is(Op::application) && !part.is_closed() && logic::function_of(part) == array;
  });
}

// The constants that the goal compares the cells of an array with.
Terms levels_of(const logic::Function& array, const Terms& formulas) {
  Terms levels;
  logic::visit(formulas, [&](const Term& term) {
    if (!logic::is_comparison(term)) return true;
    const logic::Linear side = logic::Linear::of(term[0]);
    const auto& [cell, factor] = *side.coefficients.begin();
    if (side.coefficients.size() == 1 && abs(factor) == 1 && cell.is(Op::application) &&
        logic::function_of(cell) == array)
      add_once(levels, logic::number(term[1].value() * factor, array.range));
    return true;
  });
  return levels;
}

// The value of `read` that makes the formula true, if it leaves one. Where it only rules a value out, the
// array may have just one other.
std::optional<Term> value_in(const Term& formula, const Term& read, const Terms& formulas) {
  const bool is_denied = formula.is(Op::logical_not);
  const Term& atom = is_denied ? formula[0] : formula;
  if (atom == read) return logic::boolean(!is_denied);
  if (logic::is_comparison(atom) && read.sort() != Sort::boolean) {
    const Term unknown = logic::variable("?cell", read.sort());
    const auto value =
        logic::solve_for(unknown, logic::equal(logic::substitute(atom[0], {read}, {unknown}), atom[1]));
    if (!value || !is_denied) return value;
    Terms others = levels_of(logic::function_of(read), formulas);
    return std::erase(others, *value) == 1 && others.size() == 1 ? std::optional(others[0]) : std::nullopt;
  }
  if (!atom.is(Op::equal) || atom[0].sort() != Sort::boolean) return std::nullopt;
  const size_t own = logic::contains(atom[0], read) ? 0 : 1;
  const auto then = value_in(atom[own], read, formulas);
  const auto otherwise = value_in(logic::logical_not(atom[own]), read, formulas);
  if (!then || !otherwise) return std::nullopt;
  return logic::conditional(is_denied ? logic::logical_not(atom[1 - own]) : atom[1 - own], *then, *otherwise);
}

// A variable that is in no subscript of the cell takes its first value.
void add_contents(const logic::Opened& all, const Term& formula, const Terms& formulas,
                  std::vector<Contents>& found) {
  for (const Term& read : reads_of({Op::sum, all.variables, logic::boolean(true), formula})) {
    const logic::Function array = logic::function_of(read);
    std::optional<Term> value = value_in(formula, read, formulas);
    if (!value) continue;
    const Terms cell = stand_ins(array.domain, "?to");
    value = logic::substitute(*value, all.variables, matched(all.variables, read.arguments(), cell));
    for (const Term& other : all.variables) {
      if (other.sort() != Sort::integer) continue;
      const Terms first = logic::bounds_of(other, range_of(all)).lower;
      const auto fixed =
          std::ranges::find_if(first, [&](const Term& low) { return is_fixed({low}, all.variables); });
      if (fixed != first.end()) value = logic::substitute(*value, {other}, {*fixed});
    }
    // Cells that another array gives are no gain unless that has folds too.
    const auto is_no_gain = [&](const Term& other) {
      const logic::Function source = logic::function_of(other);
      return source == array || std::ranges::none_of(folds_of_state(formulas), [&](const Term& fold) {
               return reads_array(fold, source);
             });
    };
    if (is_fixed({*value}, all.variables) &&
        std::ranges::none_of(reads_of({Op::sum, cell, logic::boolean(true), *value}), is_no_gain))
      return found.push_back({array, {cell, *value}});
  }
}

std::vector<Contents> contents_in(const Term& fact, const Terms& formulas) {
  const bool is_denied = fact.is(Op::logical_not);
  const Term& quantifier = is_denied ? fact[0] : fact;
  if (!quantifier.is(is_denied ? Op::exists : Op::forall)) return {};
  const logic::Opened all = inside(quantifier);
  Terms options = logic::disjuncts(is_denied ? logic::logical_not(all.body) : all.body);
  std::erase_if(options, [](const Term& option) { return !option.has(Op::application); });
  if (options.size() != 1 || logic::has_fold(options[0]) || logic::has_quantifier(options[0])) return {};
  std::vector<Contents> found;
  // A bound on the cells is mostly their domain, and a second bound in the same breath always is.
  const Terms parts = logic::conjuncts(options[0]);
  for (const Term& part : parts) {
    if (parts.size() == 1 || !part.is(Op::less_equal)) add_contents(all, part, formulas, found);
  }
  return found;
}

// Whether the goal has the cells both at least and at most this value, or says outright that they are it.
bool is_mere_bound(const Term& fact, const Contents& contents, const Terms& facts) {
  const auto is_order = [](const Term& term) {
    return (term.is(Op::less_equal) || term.is(Op::less)) && term.has(Op::application);
  };
  if (!logic::any_subterm({fact}, is_order) || !contents.cell.body.is_constant()) return false;
  return std::ranges::none_of(facts, [&](const Term& other) {
    return other != fact && has_no_fold(other) && logic::has_quantifier(other) &&
           is_in(contents.cell.body, levels_of(contents.array, {other}));
  });
}

// All of the folds or none, since the others could no longer be compared with them.
bool fill_in(Chain& chain, const Contents& contents) {
  Chain filled = chain;
  for (const Term& fold : folds_of_state(chain.formulas())) {
    if (!reads_array(fold, contents.array)) continue;
    const logic::Opened opened = inside(fold);
    const Term range = range_of(opened);
    Terms asks = logic::conjuncts(opened.condition);
    std::erase_if(asks, [&](const Term& part) { return is_in(part, logic::conjuncts(range)); });
    const Term term = logic::conditional(logic::logical_and(asks), opened.body,
                                         tactics::sums::identity(fold.op(), fold.sort()));
    const Term value = logic::fold(fold.op(), opened.variables, range,
                                   logic::substitute(term, contents.array, contents.cell));
    if (!add_explained(filled, logic::equal(fold, value), has_no_fold,
                       [&](Chain& side) { compare_folds(side, fold, value); }) ||
        !filled.apply("rewrite", Words().terms({fold, value})))
      return false;
  }
  const auto is_left = [&](const Term& term) {
    return (tactics::sums::is_series(term) || term.is(Op::converges)) && reads_array(term, contents.array);
  };
  if (filled.goal() == chain.goal() || logic::any_subterm(filled.formulas(), is_left)) return false;
  chain = std::move(filled);
  return true;
}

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

// A count of none, one or all says where its condition holds. Gives what it has added.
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

}  // namespace

bool fill_in_cells(Chain& chain) {
  const Terms facts = chain.goal().denial();
  const size_t folds = folds_of_state(facts).size();
  if (folds == 0) return false;
  size_t tried = 0;
  for (const Term& fact : facts) {
    Chain informed = chain;
    std::optional<Term> universal = fact;
    if (logic::is_comparison(fact) && folds > 1) {
      if (!fact.has(Op::sum)) continue;
      universal = spell_out_count(informed, fact);
    }
    for (const Contents& contents : universal ? contents_in(*universal, facts) : std::vector<Contents>()) {
      if (is_mere_bound(*universal, contents, facts) || ++tried > most_guessed_arrays) continue;
      deny_conclusion(informed);
      if (!fill_in(informed, contents)) continue;
      chain = std::move(informed);
      return true;
    }
  }
  return false;
}

}  // namespace pagoda::planner::sums
