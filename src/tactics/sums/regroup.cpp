// The terms of a fold that has a value may be taken in any order and in any groups.
#include "tactics/sums/regroup.hpp"

#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {
namespace {

Point image(const std::vector<logic::Lambda>& map, const Point& point) {
  return mapped(map, [&](const logic::Lambda& coordinate) { return coordinate(point); });
}

std::vector<logic::Lambda> read_map(Reader& reader, const std::vector<Sort>& sorts) {
  std::vector<logic::Lambda> map;
  for (const Sort sort : sorts) {
    map.push_back(reader.lambda(sorts));
    require(map.back().body.sort() == sort, "a coordinate of the map has the wrong sort");
  }
  return map;
}

// Assumes `series == regrouped`, and that the folds in `parts` have values, wherever `series` has one.
Goals with_regrouping(const logic::Goal& goal, const Term& series, const Term& regrouped,
                      const Terms& parts) {
  Terms facts = {logic::equal(series, regrouped)};
  for (const Term& part : parts) facts.push_back(converges(part));
  return {goal.assuming(logic::implies(converges(series), logic::logical_and(facts)))};
}

constexpr long most_trimmed = 16;

// `direction` is 1 to bring upper bounds down to `end`, and -1 to bring lower bounds up to it.
Term trimmed(logic::Opened opened, const Term& end, long direction) {
  Terms parts;
  for (const Term& variable : Terms(opened.variables)) {
    if (variable.sort() != Sort::integer) continue;
    const Term step = logic::integer(direction);
    const auto within = [&](const Term& bound) { return logic::less_equal(step * variable, step * bound); };
    Terms conjuncts = logic::conjuncts(opened.condition);
    long excess = most_trimmed;
    while (excess > 0 && std::erase(conjuncts, within(end + logic::integer(direction * excess))) == 0)
      --excess;
    if (excess == 0) continue;
    // The variable is within `end`, or is one of the `excess` values past it.
    const Term others = logic::logical_and(conjuncts);
    Terms free = opened.variables;
    std::erase(free, variable);
    for (; excess > 0; --excess) {
      const Terms value = {end + logic::integer(direction * excess)};
      const logic::Opened slice = {opened.op, free, logic::substitute(others, {variable}, value),
                                   logic::substitute(opened.body, {variable}, value)};
      parts.push_back(trimmed(slice, end, direction));
    }
    opened.condition = logic::logical_and({others, within(end)});
  }
  parts.push_back(logic::close(opened));
  return combine(opened.op, parts);
}

}  // namespace

Term without_points(const Term& series, const std::vector<Point>& points) {
  const logic::Placeholders variables(logic::bound_sorts(series));
  logic::Opened opened = logic::open(series, variables.variables());
  for (const Point& point : points) {
    const Terms equations = logic::conjuncts(same_point(opened.variables, point));
    opened.condition = denying(opened.condition, equations);
    opened.body = denying(opened.body, equations);
  }
  opened.condition = logic::logical_and({opened.condition, outside(opened.variables, points)});
  return logic::close(opened);
}

Goals fold_peel(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term series = reader.series();
  const std::vector<Point> points = reader.remaining_points(logic::bound_sorts(series));
  const Term rest = without_points(series, points);
  const Term peeled = over_distinct(series.op(), series.sort(), points,
                                    [&](const Point& point) { return term_at(series, point); });
  return with_regrouping(goal, series, combine(series.op(), {peeled, rest}), {rest});
}

Terms rearranged(const Term& series, const std::vector<Part>& parts) {
  const logic::Placeholders variables(logic::bound_sorts(series));
  const Point& x = variables.variables();
  Terms folds;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Point moved = image(parts[i].map, x);
    require(image(parts[i].inverse, moved) == x && image(parts[i].map, image(parts[i].inverse, x)) == x,
            "the maps are not each other's inverses");
    // A point belongs to the first part that selects it, and the last part takes all that are left.
    logic::Opened opened = logic::open(series, moved);
    Terms belongs = {opened.condition};
    for (size_t earlier = 0; earlier < i; ++earlier) {
      belongs.push_back(logic::logical_not(parts[earlier].selects(moved)));
    }
    if (i + 1 < parts.size()) belongs.push_back(parts[i].selects(moved));
    folds.push_back(logic::fold(series.op(), x, logic::logical_and(belongs), opened.body));
  }
  return folds;
}

Goals fold_rearrange(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term series = reader.series();
  const std::vector<Sort>& sorts = logic::bound_sorts(series);
  std::vector<Part> parts;
  do {
    require(parts.size() < 32, "too many parts");
    parts.push_back({reader.lambda(sorts), read_map(reader, sorts), read_map(reader, sorts)});
  } while (!reader.done());
  const Terms folds = rearranged(series, parts);
  return with_regrouping(goal, series, combine(series.op(), folds), folds);
}

Flattened flattened(const Term& sum) {
  require(sum.is(Op::sum), "only a sum can be flattened");
  const logic::Placeholders variables(logic::bound_sorts(sum));
  const logic::Opened outer = logic::open(sum, variables.variables());
  const Combination inside = Combination::of(outer.body);
  require(inside.sums.size() == 1, "the body is no multiple of one sum");
  const logic::Placeholders more(inside.sorts());
  const logic::Opened inner = logic::open(inside.sums.front(), more.variables());

  Terms all = outer.variables;
  append(all, inner.variables);
  const logic::Opened flat = {Op::sum, all, logic::logical_and({outer.condition, inner.condition}),
                              inside.factors.front() * inner.body};
  return {logic::close(flat), converges(flat)};
}

// Fubini: where the flat sum converges absolutely, so does each inner sum that has a nonzero factor.
Goals sum_flatten(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term sum = reader.series();
  require(reader.done(), "too many arguments");
  const Flattened flat = flattened(sum);
  const Term facts = logic::logical_and({converges(sum), logic::equal(sum, flat.sum)});
  return {goal.assuming(logic::implies(flat.converges, facts))};
}

// Brings ranges that end a few terms apart to one end, so that what is left of their folds can be compared.

Goals fold_trim(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term end = reader.term(Sort::integer);
  const long direction = reader.number(-1, 1);
  require(direction != 0 && reader.done(), "fold_trim takes a bound, and 1 or -1");
  const auto trim = [&](const Term& term) {
    if (!is_series(term)) return term;
    const logic::Placeholders variables(logic::bound_sorts(term));
    const logic::Opened opened = logic::open(term, variables.variables());
    return opened.variables.size() <= 3 && is_bounded(opened) ? trimmed(opened, end, direction) : term;
  };
  return {goal.map([&](const Term& formula) { return logic::rewrite(formula, trim); })};
}

}  // namespace pagoda::tactics::sums
