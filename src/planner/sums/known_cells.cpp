// The end that a claim rules out often fixes the whole board: all cells are covered, all are equal, or one
// peg is left. Then the folds over the board read no array, and have closed forms.
#include "planner/sums/known_cells.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/columns.hpp"
#include "planner/sums/rewriting.hpp"
#include "planner/sums/survey.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_exceptions = 16;
constexpr size_t most_guessed_arrays = 4;

// The constants that the goal's comparisons of this kind, such as `sign * cell <= c`, hold the cells against.
Terms levels_of(const logic::Function& array, const Terms& formulas, Op op, long sign) {
  Terms levels;
  logic::visit(formulas, [&](const Term& term) {
    if (!term.is(op) || !logic::is_comparison(term)) return true;
    const logic::Linear side = logic::Linear::of(term[0]);
    const auto& [cell, factor] = *side.coefficients.begin();
    if (side.coefficients.size() == 1 && factor == sign && cell.is(Op::application) && !cell.is_closed() &&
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
    if (!value || (atom.is(Op::equal) && !is_denied)) return value;
    const auto levels = [&](Op op, long sign) {
      return levels_of(logic::function_of(read), formulas, op, sign);
    };
    Terms others = levels(Op::equal, 1);
    if (!is_denied) {
      // A bound fixes the cell only if it meets another.
      append(others, levels(Op::less_equal, logic::Linear::of(atom[0]).coefficients[read] > 0 ? -1 : 1));
      return value->has(Op::application) || is_in(*value, others) ? value : std::nullopt;
    }
    for (const long sign : {1, -1}) append(others, levels(Op::less_equal, sign));
    sort_unique(others);
    return std::erase(others, *value) == 1 && others.size() == 1 ? std::optional(others[0]) : std::nullopt;
  }
  if (!atom.is(Op::equal) || atom[0].sort() != Sort::boolean) return std::nullopt;
  const size_t own = logic::contains(atom[0], read) ? 0 : 1;
  const auto then = value_in(atom[own], read, formulas);
  const auto otherwise = value_in(logic::logical_not(atom[own]), read, formulas);
  if (!then || !otherwise) return std::nullopt;
  return logic::conditional(is_denied ? logic::logical_not(atom[1 - own]) : atom[1 - own], *then, *otherwise);
}

// The points of the few small boxes that a quantifier leaves out of its range.
std::vector<Point> exceptions_of(const logic::Opened& all) {
  std::vector<Point> exceptions;
  const Terms range = logic::conjuncts(range_of(all));
  for (const Term& part : range) {
    Terms box = range;
    std::ranges::replace(box, part, logic::logical_not(part));
    std::vector<Point> points = {{}};
    for (const Term& variable : all.variables) {
      if (variable.sort() != Sort::integer) return {};
      logic::Bounds bounds = logic::bounds_of(variable, logic::logical_and(box));
      for (Terms* ends : {&bounds.lower, &bounds.upper})
        std::erase_if(*ends, [&](const Term& end) { return !is_fixed({end}, all.variables); });
      std::vector<Point> longer;
      for (const Term& place : few_places(bounds.lower, bounds.upper).value_or(Terms())) {
        for (const Point& start : points) longer.emplace_back(start).push_back(place);
      }
      points = std::move(longer);
    }
    append(exceptions, points);
  }
  if (exceptions.size() > most_exceptions) return {};
  return exceptions;
}

// Whether it reads any cell at all, as its variables vary.
bool is_free(const Term& read, const Terms& variables) {
  const Terms cell = stand_ins(logic::function_of(read).domain, "?to");
  return logic::substitute(read, variables, matched(variables, read.arguments(), cell)).arguments() == cell;
}

// The guard of a move speaks of a part of the board, whose ends no fold has.
bool is_window(const logic::Opened& all, const Terms& formulas) {
  const Terms sizes = logic::free_variables(
      mapped(folds_of_state(formulas), [](const Term& fold) { return range_of(inside(fold)); }));
  return std::ranges::any_of(all.variables, [&](const Term& variable) {
    if (variable.sort() != Sort::integer) return false;
    const Terms ends = logic::free_variables(logic::bounds_of(variable, range_of(all)).lower);
    return std::ranges::any_of(
        ends, [&](const Term& end) { return !is_in(end, sizes) && !is_in(end, all.variables); });
  });
}

// A variable that is in no subscript of the cell takes its first value.
void add_contents(const logic::Opened& all, const Term& formula, const Terms& formulas,
                  std::vector<Contents>& found) {
  for (const Term& read : reads_of({Op::sum, all.variables, logic::boolean(true), formula})) {
    const logic::Function array = logic::function_of(read);
    std::optional<Term> value = value_in(formula, read, formulas);
    if (!value || !is_free(read, all.variables)) continue;
    if (const Terms subscripted = logic::free_variables({read});
        std::ranges::all_of(all.variables, [&](const Term& v) { return is_in(v, subscripted); })) {
      for (const Point& point : exceptions_of(all)) {
        value = logic::conditional(tactics::sums::same_point(all.variables, point),
                                   logic::substitute(read, all.variables, point), *value);
      }
    }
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
  if (options.size() != 1 || logic::has_fold(options[0]) || logic::has_quantifier(options[0]) ||
      is_window(all, formulas))
    return {};
  std::vector<Contents> found;
  for (const Term& part : logic::conjuncts(options[0])) add_contents(all, part, formulas, found);
  return found;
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
  if (filled.goal() == chain.goal()) return false;
  filled.apply("sum_updates", Words().number(1));
  const auto is_left = [&](const Term& term) {
    return (tactics::sums::is_series(term) || term.is(Op::converges)) && reads_array(term, contents.array);
  };
  if (logic::any_subterm(filled.formulas(), is_left)) return false;
  chain = std::move(filled);
  return true;
}

// The contents that a fact suggests. The chain gets the lemmas that make it plain.
std::vector<Contents> contents_by(Chain& chain, const Term& fact) {
  const Terms facts = chain.goal().denial();
  std::optional<Term> universal = fact;
  if (logic::is_comparison(fact) && folds_of_state(facts).size() > 1)
    universal = fact.has(Op::sum) ? spell_out_count(chain, fact) : spell_out_heap(chain, fact);
  const std::vector<Contents> found = universal ? contents_in(*universal, facts) : std::vector<Contents>();
  return found.empty() ? spell_out_neighbours(chain, fact) : found;
}

}  // namespace

bool reads_array(const Term& term, const logic::Function& array) {
  return logic::any_subterm({term}, [&](const Term& part) {
    return part.is(Op::application) && !part.is_closed() && logic::function_of(part) == array;
  });
}

bool fill_in_cells(Chain& chain) {
  if (folds_of_state(chain.formulas()).empty()) return false;
  size_t tried = 0;
  for (const Term& fact : chain.goal().denial()) {
    Chain informed = chain;
    for (const Contents& contents : contents_by(informed, fact)) {
      if (++tried > most_guessed_arrays) return false;
      deny_conclusion(informed);
      if (!fill_in(informed, contents)) continue;
      chain = std::move(informed);
      return true;
    }
  }
  return false;
}

}  // namespace pagoda::planner::sums
