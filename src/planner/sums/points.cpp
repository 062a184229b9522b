#include "logic/polynomial.hpp"
#include "planner/sums/survey.hpp"
#include "tactics/sums/series.hpp"

namespace pagoda::planner::sums {

namespace {

constexpr size_t most_named_points = 10;
constexpr long widest_margin = 4;

void add_read_points(const logic::Opened& opened, const Terms& cells, std::vector<Point>& points) {
  for (const Term& read : reads_of(opened)) {
    for (const Term& cell : cells) {
      if (logic::function_of(cell) != logic::function_of(read)) continue;
      const Terms equations = logic::conjuncts(tactics::sums::same_point(read.arguments(), cell.arguments()));
      if (const auto point = solution(equations, opened.variables)) add_once(points, *point);
    }
  }
}

// Round a circle, (x + c) % n == t holds at t - c, or a turn to either side.
void add_equation_points(const logic::Opened& opened, std::vector<Point>& points) {
  for (const tactics::sums::Pin& pin : tactics::sums::pins_of(opened)) {
    if (const auto point = solution(pin.equations, opened.variables)) add_once(points, *point);
  }
  for (const Term& equation : logic::collect({opened.condition, opened.body}, Op::equal)) {
    for (const Term& remainder : logic::collect({equation}, Op::modulo)) {
      if (remainder[1].is_constant() || !logic::contains_any(remainder[0], opened.variables)) continue;
      for (const long turns : {0, 1, -1}) {
        const Term unwound = remainder[0] - logic::integer(turns) * remainder[1];
        const auto point = solution({logic::substitute(equation, {remainder}, {unwound})}, opened.variables);
        if (point) add_once(points, *point);
      }
    }
  }
}

// The few values between two nearby places where a comparison changes.
void add_margin_points(const std::vector<logic::Opened>& folds, std::vector<Point>& points) {
  Terms edges;  // the last value below each change
  for (const logic::Opened& opened : folds) {
    if (opened.variables.size() != 1 || opened.variables[0].sort() != Sort::integer) return;
    for (const Term& atom : logic::collect({opened.condition, opened.body}, Op::less_equal)) {
      const logic::Bounds bounds = logic::bounds_of(opened.variables[0], atom);
      for (const Term& low : bounds.lower) add_once(edges, low - logic::integer(1));
      for (const Term& high : bounds.upper) add_once(edges, high);
    }
  }
  for (const Term& from : edges) {
    for (const Term& to : edges) {
      const Term width = to - from;
      if (!width.is_constant() || width.value() > widest_margin) continue;
      for (long step = 1; step <= width.value(); ++step) add_once(points, {from + logic::integer(step)});
    }
  }
}

// A point that satisfies the region's bounds, and passes all of `near` in one direction that they leave open.
std::optional<Point> point_beyond(const Terms& variables, Term region, const std::vector<Point>& near) {
  Point point = variables;
  bool is_distant = false;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].sort() != Sort::integer) return std::nullopt;
    logic::Bounds bounds = logic::bounds_of(variables[i], region);
    const bool goes_up = bounds.upper.empty();
    const bool may_leave = goes_up || bounds.lower.empty();
    Terms limits = goes_up || !may_leave ? bounds.lower : bounds.upper;
    std::erase_if(limits, [&](const Term& limit) { return logic::contains_any(limit, variables); });
    if (may_leave && !is_distant) {
      for (const Point& other : near) add_once(limits, other[i] + logic::integer(goes_up ? 1 : -1));
      is_distant = true;
    }
    point[i] = limits.empty() ? logic::integer(0) : limits.front();
    for (const Term& limit : limits) {
      point[i] = goes_up || !may_leave ? logic::maximum(point[i], limit) : logic::minimum(point[i], limit);
    }
    region = logic::substitute(region, {variables[i]}, {point[i]});
  }
  return is_distant ? std::optional(point) : std::nullopt;
}

}  // namespace

std::optional<Point> solution(Terms equations, const Terms& variables) {
  Point point = variables;
  for (size_t i = 0; i < equations.size(); ++i) {
    for (const Term& variable : variables) {
      const std::optional<Term> value = logic::solve_for(variable, equations[i]);
      if (!value) continue;
      for (Terms* terms : {&equations, &point}) {
        for (Term& term : *terms) term = logic::substitute(term, {variable}, {*value});
      }
      break;
    }
  }
  return is_fixed(point, variables) ? std::optional(point) : std::nullopt;
}

bool is_fixed(const Point& point, const Terms& variables) {
  return std::ranges::none_of(point, [&](const Term& term) { return logic::contains_any(term, variables); });
}

Point matched(const Terms& variables, Terms subscripts, const Terms& targets) {
  Point point = variables;
  for (size_t i = 0; i < subscripts.size(); ++i) {
    const Term subscript = subscripts[i];
    const Term& target = targets[i];
    if (!subscript || !target) continue;
    const bool turns = subscript.is(Op::modulo) && !logic::contains_any(subscript[1], variables);
    const bool is_same_circle = turns && target.is(Op::modulo) && target[1] == subscript[1];
    const Term equation = logic::equal(turns ? subscript[0] : subscript, is_same_circle ? target[0] : target);
    for (const Term& variable : variables) {
      std::optional<Term> value = logic::solve_for(variable, equation);
      if (!value) continue;
      if (turns && !(is_same_circle && value->is(Op::variable))) value = logic::modulo(*value, subscript[1]);
      for (Terms* terms : {&subscripts, &point}) {
        for (Term& term : *terms) term = term ? logic::substitute(term, {variable}, {*value}) : term;
      }
      break;
    }
  }
  return point;
}

std::vector<Point> margin_points(const Terms& folds) {
  std::vector<Point> points;
  add_margin_points(mapped(folds, inside), points);
  return points;
}

std::vector<Point> named_points(const Terms& folds, const Terms& formulas) {
  const std::vector<logic::Opened> opened = mapped(folds, [&](const Term& fold) { return inside(fold); });
  std::vector<Point> points;
  for (const logic::Opened& each : opened) add_equation_points(each, points);
  add_margin_points(opened, points);
  const Terms cells = logic::collect(formulas, Op::application);
  for (const logic::Opened& each : opened) add_read_points(each, cells, points);
  if (points.size() > most_named_points) points.resize(most_named_points);
  return points;
}

std::vector<Point> distant_points(const Term& fold, const Terms& formulas, const std::vector<Point>& near) {
  std::vector<Point> points;
  const logic::Opened opened = inside(fold);
  if (tactics::sums::is_bounded(opened)) return points;
  for (const Term& quantifier : logic::collect(formulas, Op::forall)) {
    if (logic::bound_sorts(quantifier) != logic::bound_sorts(fold) || !reads_state(quantifier)) continue;
    Terms region = logic::conjuncts(logic::logical_not(inside(quantifier).body));
    std::erase_if(region, [](const Term& part) { return part.has(Op::application); });
    const auto point = point_beyond(opened.variables, logic::logical_and(region), near);
    if (point) add_once(points, *point);
  }
  return points;
}

}  // namespace pagoda::planner::sums
