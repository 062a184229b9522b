#include "planner/sums/columns.hpp"

#include "logic/abstraction.hpp"
#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"
#include "tactics/sums/closed_form.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_stated_columns = 12;
constexpr size_t most_closed_columns = 8;
constexpr size_t most_table_columns = 36;
constexpr size_t most_early_margins = 5;
constexpr size_t most_paired_places = 3;
constexpr size_t most_variable_points = 4;

std::optional<Term> value_in_closed_form(const Term& sum) try {
  if (!sum.is(Op::sum) || reads_state(sum)) return std::nullopt;
  const tactics::sums::ClosedForm form = tactics::sums::closed_form(sum);
  const bool has_value = form.premise.is_true() || tactics::sums::converges(sum).is_true();
  return has_value ? std::optional(form.term()) : std::nullopt;
} catch (const Unsupported&) {
  return std::nullopt;
}

// Sums that read no array, with which this one may be compared: the size of its range, the parts of its term
// that read none, what it would be on filled arrays, and the size of its diagonal.
Terms yardsticks(const Term& sum, const Terms& formulas) {
  const logic::Opened opened = inside(sum);
  const auto over_range = [&](const Term& body) {
    return logic::fold(Op::sum, opened.variables, range_of(opened), body);
  };
  const Term size = over_range(logic::integer(1));
  Terms found = {size};
  for (const auto& [part, coefficient] : logic::Linear::of(opened.body).coefficients) {
    if (!part.has(Op::application)) found.push_back(over_range(part));
  }
  for (const auto& fill : fillings(sum, formulas)) {
    const Term filled = fill(sum);
    if (!filled.is(Op::sum)) continue;
    const logic::Opened its = inside(filled);
    if (!its.body.is(Op::add) || value_in_closed_form(filled)) {
      found.push_back(filled);
      continue;
    }
    for (const auto& [part, coefficient] : logic::Linear::of(its.body).coefficients)
      found.push_back(logic::fold(Op::sum, its.variables, its.condition, part));
  }
  // A filled array says little where the term also tests for a cell or a value, and a constant nothing new.
  const auto is_test = [](const Term& term) { return term.is(Op::equal) && !term.has(Op::modulo); };
  std::erase_if(found, [&](const Term& other) {
    if (!other.is(Op::sum)) return true;
    const logic::Opened its = inside(other);
    const bool is_multiple = its.body.is_constant() && its.condition == range_of(opened);
    return other != size && (is_multiple || logic::any_subterm({its.body}, is_test));
  });
  const Terms& x = opened.variables;
  if (x.size() == 2 && x[0].sort() == x[1].sort())
    found.push_back(over_range(logic::to_int(logic::equal(x[0], x[1]))));
  return found;
}

std::set<Terms> products_in(const Terms& formulas) {
  std::set<Terms> products;
  for (const Term& product : logic::collect(formulas, Op::multiply)) {
    if (!logic::is_nonlinear(product) || product.has(Op::algebraic)) continue;
    const logic::Polynomial polynomial = logic::Polynomial::of(product);
    for (const auto& [monomial, coefficient] : polynomial.monomials()) {
      const auto is_choice = [](const Term& factor) { return factor.is(Op::conditional); };
      if (monomial.size() > 1 && std::ranges::none_of(monomial, is_choice)) products.insert(monomial);
    }
  }
  return products;
}

class Tables {
 public:
  explicit Tables(const Terms& formulas) : products_(products_in(formulas)) {}

  void add(const Column& column, size_t most) {
    const std::vector<Sort> sorts = tactics::sums::Combination::of(column.total).sorts();
    std::vector<Column>& columns = tables_[sorts].columns;
    tables_[sorts].sorts = sorts;
    const auto is_same = [&](const Column& other) {
      return other.total == column.total || other.total == -column.total;
    };
    if (columns.size() < most && std::ranges::none_of(columns, is_same)) columns.push_back(column);
  }

  // A value with products that the goal does not have would only be one more unknown.
  void add_closed(const Term& sum) {
    if (!seen_.insert(sum).second) return;
    const std::optional<Term> value = value_in_closed_form(sum);
    if (!value) return;
    const std::set<Terms> products = products_in({*value});
    if (!logic::contains_any(inside(sum).body, inside(sum).variables))
      products_.insert(products.begin(), products.end());
    if (std::ranges::includes(products_, products))
      add({sum, *value}, most_stated_columns + most_closed_columns);
  }

  std::vector<Table> all() const {
    return mapped(tables_, [](const auto& entry) { return entry.second; });
  }

 private:
  std::map<std::vector<Sort>, Table> tables_;
  std::set<Terms> products_;
  std::set<Term> seen_;
};

// Where a sum is over values rather than places, as in "the numbers not yet used", any int may be one.
void add_variable_points(const Terms& sums, const Terms& all, const Terms& formulas,
                         std::vector<Point>& points) {
  const Terms sizes =
      logic::free_variables(mapped(all, [](const Term& sum) { return range_of(inside(sum)); }));
  bool is_over_values = sums.empty();
  for (const Term& sum : sums) {
    const logic::Opened opened = inside(sum);
    const Terms reads = reads_of(opened);
    is_over_values = is_over_values || (reads_state(sum) && reads.empty()) || logic::has_quantifier(sum);
  }
  if (!is_over_values) return;
  size_t added = 0;
  for (const Term& variable : logic::free_variables(formulas)) {
    if (variable.sort() != Sort::integer || is_in(variable, sizes)) continue;
    if (added < most_variable_points && add_once(points, {variable})) ++added;
  }
}

// A sum over pairs of places in a row has a term for any two that the goal names.
void add_pair_points(const Term& sum, const Terms& formulas, std::vector<Point>& points) {
  const Terms reads = reads_of(inside(sum));
  Terms places;
  for (const Term& cell : logic::collect(formulas, Op::application)) {
    const auto is_of_row = [&](const Term& read) {
      return logic::function_of(read) == logic::function_of(cell);
    };
    if (cell.arguments().size() == 1 && cell[0].sort() == Sort::integer &&
        std::ranges::any_of(reads, is_of_row))
      add_once(places, cell[0]);
  }
  for (size_t i = 0; i < places.size() && places.size() <= most_paired_places; ++i) {
    for (size_t j = 0; j < places.size(); ++j) {
      if (i != j) add_once(points, {places[i], places[j]});
    }
  }
}

std::vector<Point> points_of(const Table& table, const Terms& formulas, const Outlook& outlook) {
  Terms stated;
  Terms all;
  for (const Column& column : table.columns) {
    for (const Term& sum : tactics::sums::Combination::of(column.total).sums)
      add_once(column.is_stated() ? stated : all, sum);
  }
  append(all, stated);
  std::vector<Point> margins;
  std::vector<Point> points = outlook.witnesses;
  std::erase_if(points, [&](const Point& point) { return mapped(point, &Term::sort) != table.sorts; });
  if (table.sorts == std::vector{Sort::integer}) {
    add_variable_points(stated, all, formulas, points);
    for (const Pigeonholes& map : outlook.maps) {
      const Terms hole = stand_ins(table.sorts);
      const logic::Bounds ends = logic::bounds_of(hole[0], map.is_hole(hole));
      for (const Terms* side : {&ends.lower, &ends.upper}) {
        for (const Term& end : *side) add_once(points, {end});
      }
    }
    // A row of a square table meets its diagonal.
    for (const Term& sum : stated) {
      for (const Term& read : reads_of(inside(sum))) {
        for (const Term& index : read.arguments()) {
          const bool is_fixed =
              index.sort() == Sort::integer && !logic::contains_any(index, inside(sum).variables);
          if (is_fixed && read.arguments().size() == 2) add_once(points, {index});
        }
      }
    }
    margins = margin_points(all);
  }
  for (size_t i = 0; i < std::min(margins.size(), most_early_margins); ++i) add_once(points, margins[i]);
  for (const Point& point : named_points(stated.empty() ? all : stated, formulas)) add_once(points, point);
  for (const Point& point : margins) add_once(points, point);
  if (!stated.empty() && table.sorts == std::vector{Sort::integer, Sort::integer})
    add_pair_points(stated[0], formulas, points);
  // The place before "the next one round the circle" is one that is named already.
  std::erase_if(points, [](const Point& point) {
    return std::ranges::any_of(point, [](const Term& index) {
      const auto is_turn = [&](const Term& part) {
        return part != index && part.is(Op::modulo) && logic::is_nonlinear(part);
      };
      return logic::any_subterm({index}, is_turn);
    });
  });
  if (points.size() > outlook.most_points) points.resize(outlook.most_points);
  if (stated.empty()) return points;
  for (const Point& point : distant_points(stated.front(), formulas, std::vector(points)))
    add_once(points, point);
  return points;
}

}  // namespace

Term Column::term_at(const Point& point) const {
  if (total.is_constant()) return total;
  return tactics::sums::Combination::of(total).term_at(point, total.sort());
}

Term Column::rest(const std::vector<Point>& points) const {
  if (total.is_constant()) return value;
  const auto combination = tactics::sums::Combination::of(total);
  const auto at = [&](const Point& point) { return combination.term_at(point, total.sort()); };
  return value - tactics::sums::over_distinct(Op::sum, total.sort(), points, at);
}

Term range_of(const logic::Opened& opened) {
  Terms parts = logic::conjuncts(opened.op == Op::forall   ? logic::logical_not(opened.body)
                                 : opened.op == Op::exists ? opened.body
                                                           : opened.condition);
  std::erase_if(parts, [&](const Term& part) {
    return part.has(Op::application) || !logic::contains_any(part, opened.variables);
  });
  return logic::logical_and(parts);
}

std::vector<Table> tables_of(const Terms& formulas, const Outlook& outlook) {
  Tables tables(formulas);
  for (const Term& total : logic::collect(formulas, Op::sum)) tables.add({total, total}, most_stated_columns);
  const Terms x = stand_ins({Sort::integer});
  for (const Pigeonholes& map : outlook.maps) {
    for (const logic::Lambda& set : {map.is_pigeon, map.is_hole})
      tables.add_closed(logic::fold(Op::sum, x, set(x), logic::integer(1)));
    for (const Term& sum : logic::collect(formulas, Op::sum)) {
      if (logic::bound_sorts(sum) != std::vector{Sort::integer}) continue;
      const Term by_hole = logic::substitute(inside(sum).body, {map.hole_of(x)}, x);
      tables.add_closed(logic::fold(Op::sum, x, map.is_hole(x), by_hole));
    }
  }
  for (const Term& sum : logic::collect(formulas, Op::sum)) {
    for (const Term& yardstick : yardsticks(sum, formulas)) tables.add_closed(yardstick);
  }
  for (const Column& column : renumbered_columns(formulas, outlook)) tables.add(column, most_table_columns);
  std::vector<Table> all = tables.all();
  for (Table& table : all) table.points = points_of(table, formulas, outlook);
  return all;
}

}  // namespace pagoda::planner::sums
