#include "tactics/sums/series.hpp"

#include "logic/polynomial.hpp"
#include "logic/text.hpp"

namespace pagoda::tactics::sums {

namespace {

constexpr size_t most_points = 256;
constexpr long most_variables = 16;

bool any_free_of(const Terms& bounds, const Terms& variables) {
  return std::ranges::any_of(bounds,
                             [&](const Term& bound) { return !logic::contains_any(bound, variables); });
}

}  // namespace

bool is_series(const Term& term) { return term.is(Op::sum) || term.is(Op::product) || term.is(Op::xorsum); }

Term identity(Op op, Sort sort) { return logic::number(op == Op::product ? 1 : 0, sort); }

Term combine(Op op, const Terms& parts) {
  if (op == Op::sum) return logic::add(parts);
  return op == Op::product ? logic::multiply(parts) : logic::bitwise_xor(parts);
}

Term term_at(const Term& series, const Point& point) {
  const logic::Opened opened = logic::open(series, point);
  return logic::conditional(opened.condition, opened.body, identity(series.op(), series.sort()));
}

// A variable between bounds that read only variables already known to be bounded takes finitely many values.
bool is_bounded(const logic::Opened& opened) {
  Terms open = opened.variables;
  const auto is_confined = [&](const Term& variable) {
    if (variable.sort() != Sort::integer) return variable.sort() == Sort::boolean;
    const logic::Bounds bounds = logic::bounds_of(variable, opened.condition);
    return any_free_of(bounds.lower, open) && any_free_of(bounds.upper, open);
  };
  while (!open.empty()) {
    const auto found = std::ranges::find_if(open, is_confined);
    if (found == open.end()) return false;
    open.erase(found);
  }
  return true;
}

Term converges(const Term& series) {
  if (!is_series(series)) return logic::boolean(true);
  const logic::Placeholders variables(logic::bound_sorts(series));
  return converges(logic::open(series, variables.variables()));
}

Term converges(const logic::Opened& opened) {
  if (is_bounded(opened)) return logic::boolean(true);
  // A sum of ones converges only if there are finitely many.
  const Term is_active = logic::not_equal(opened.body, identity(opened.op, opened.body.sort()));
  const Term size = opened.op == Op::sum ? opened.body : logic::to_int(is_active);
  return logic::fold(Op::converges, opened.variables, opened.condition, size);
}

Term same_point(const Point& a, const Point& b) {
  Terms parts;
  for (size_t i = 0; i < a.size(); ++i) parts.push_back(logic::equal(a[i], b[i]));
  return logic::logical_and(parts);
}

Term outside(const Point& point, const std::vector<Point>& points) {
  return logic::logical_and(
      mapped(points, [&](const Point& other) { return logic::logical_not(same_point(point, other)); }));
}

Term over_distinct(Op op, Sort sort, const std::vector<Point>& points,
                   const std::function<Term(const Point&)>& value) {
  Terms parts = {identity(op, sort)};
  std::vector<Point> earlier;
  for (const Point& point : points) {
    parts.push_back(logic::conditional(outside(point, earlier), value(point), identity(op, sort)));
    earlier.push_back(point);
  }
  return combine(op, parts);
}

Combination Combination::of(const Term& total) {
  std::map<Term, logic::Polynomial> factors;
  const logic::Polynomial polynomial = logic::Polynomial::of(total);
  const auto is_nested = [&](const Term& sum) {
    return logic::any_subterm(
        {total}, [&](const Term& t) { return t.is(Op::sum) && t != sum && logic::contains(t, sum); });
  };
  for (const auto& [monomial, coefficient] : polynomial.monomials()) {
    logic::Monomial rest = monomial;
    // Of several sums, one that stands in the terms of another is the likelier factor.
    auto sum = std::ranges::find_if(rest, [&](const Term& t) { return t.is(Op::sum) && !is_nested(t); });
    if (sum == rest.end()) sum = std::ranges::find_if(rest, [](const Term& t) { return t.is(Op::sum); });
    require(sum != rest.end(), "a part of the combination is no multiple of a sum");
    logic::Polynomial& factor = factors[*sum];
    rest.erase(sum);
    factor.add(rest, coefficient);
  }
  require(!factors.empty(), "the combination has no sum");
  Combination combination;
  for (const auto& [sum, factor] : factors) {
    combination.sums.push_back(sum);
    combination.factors.push_back(factor.term(total.sort()));
    require(logic::bound_sorts(sum) == combination.sorts(), "the sums run over different sorts");
  }
  return combination;
}

Term Combination::term_at(const Point& point, Sort sort) const {
  // Sums over one range share one conditional, so that their bodies can cancel.
  std::map<Term, Terms> bodies;
  for (size_t i = 0; i < sums.size(); ++i) {
    const logic::Opened opened = logic::open(sums[i], point);
    bodies[opened.condition].push_back(factors[i] * opened.body);
  }
  const Term zero = logic::number(0, sort);
  Terms parts = {zero};
  for (const auto& [condition, group] : bodies) {
    const Term body = group.size() == 1 ? group.front() : logic::expand(logic::add(group));
    parts.push_back(logic::conditional(condition, body, zero));
  }
  return logic::add(parts);
}

Reader::Reader(const logic::Goal& goal, const Arguments& arguments) : goal_(goal), arguments_(arguments) {}

long Reader::number(long least, long greatest) {
  return number_argument(arguments_, next_++, least, greatest);
}

Term Reader::term() {
  Term read = term_argument(arguments_, next_++);
  require(!logic::contains_any(read, witness_), "an argument mentions the witness");
  return read;
}

Term Reader::term(Sort sort) {
  Term read = term();
  if (sort == Sort::real && read.sort() == Sort::integer) return logic::to_real(read);
  require(read.sort() == sort, "an argument has the wrong sort");
  return read;
}

Term Reader::series() {
  Term read = term();
  require(is_series(read), "an argument is no sum, product or xorsum");
  return read;
}

logic::Lambda Reader::lambda(const std::vector<Sort>& sorts) {
  require(!done(), "an argument is missing");
  logic::Lambda read = logic::parse_lambda(arguments_[next_++]);
  require_sorts(read.parameters, sorts);
  const logic::Placeholders variables(sorts);
  require(!logic::contains_any(read(variables.variables()), witness_), "an argument mentions the witness");
  return read;
}

Point Reader::point(const std::vector<Sort>& sorts) {
  return mapped(sorts, [&](Sort sort) { return term(sort); });
}

std::vector<Point> Reader::remaining_points(const std::vector<Sort>& sorts) {
  std::vector<Point> points;
  while (!done()) {
    require(points.size() < most_points, "too many points");
    points.push_back(point(sorts));
  }
  return points;
}

Point Reader::witness() {
  const Terms in_use = logic::free_variables(goal_.formulas());
  Point read;
  for (long count = number(1, most_variables); count > 0; --count) {
    const Term variable = term();
    require(variable.is(Op::variable) && !is_in(variable, in_use), "a witness is not a fresh variable");
    read.push_back(variable);
    witness_.push_back(variable);
  }
  return read;
}

void require_sorts(const Point& point, const std::vector<Sort>& sorts) {
  require(mapped(point, &Term::sort) == sorts, "a point does not fit the fold");
}

}  // namespace pagoda::tactics::sums
