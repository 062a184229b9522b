// The terms of a fold that has a value may be taken in any order and in any groups.
#include "tactics/sums/regroup.hpp"

#include "tactics/sums/closed_form.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {
namespace {

Part read_part(Reader& reader, const std::vector<Sort>& sorts) {
  Part part = {reader.lambda(sorts), {}, {}};
  std::vector<Sort> new_sorts;
  for (long count = reader.number(1, 16); count > 0; --count) {
    part.to.push_back(reader.lambda(sorts));
    new_sorts.push_back(part.to.back().body.sort());
  }
  for (const Sort sort : sorts) {
    part.back.push_back(reader.lambda(new_sorts));
    require(part.back.back().body.sort() == sort, "a coordinate of the map has the wrong sort");
  }
  return part;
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

Point image(const Map& map, const Point& point) {
  return mapped(map, [&](const logic::Lambda& coordinate) { return coordinate(point); });
}

// Whatever the maps are, `to` is a bijection from the x with back(to(x)) = x to the y with to(back(y)) = y.
Terms rearranged(const Term& series, const std::vector<Part>& parts) {
  const logic::Placeholders old_variables(logic::bound_sorts(series));
  const Point& x = old_variables.variables();
  logic::Opened left = logic::open(series, x);
  Terms folds;
  for (const Part& part : parts) {
    const logic::Placeholders new_variables(mapped(image(part.to, x), &Term::sort));
    const Point& y = new_variables.variables();
    const Point source = image(part.back, y);
    const Term is_image = same_point(image(part.to, source), y);
    const Term belongs =
        logic::logical_and({logic::substitute(left.condition, x, source), part.selects(source)});
    folds.push_back(logic::fold(series.op(), y, logic::logical_and({belongs, is_image}),
                                logic::substitute(left.body, x, source)));
    const Term comes_back = same_point(image(part.back, image(part.to, x)), x);
    const Term is_moved = logic::logical_and({part.selects(x), comes_back});
    left.condition = logic::logical_and({left.condition, logic::logical_not(is_moved)});
  }
  folds.push_back(logic::close(left));
  return folds;
}

Goals fold_rearrange(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term series = reader.series();
  std::vector<Part> parts;
  do {
    require(parts.size() < 32, "too many parts");
    parts.push_back(read_part(reader, logic::bound_sorts(series)));
  } while (!reader.done());
  const Terms folds = rearranged(series, parts);
  return with_regrouping(goal, series, combine(series.op(), folds), folds);
}

// If each item of the first finite bag is in the second as often, and the second is no larger, they are
// equal. Otherwise the witness is a slot whose item is not.
Goals fold_same_items(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  require_sorts(witness, {Sort::integer});
  const Op op = reader.series().op();
  const logic::Lambda fills_first = reader.lambda({Sort::integer});
  const logic::Lambda first = reader.lambda({Sort::integer});
  const logic::Lambda fills_second = reader.lambda({Sort::integer});
  const logic::Lambda second = reader.lambda({Sort::integer});
  const logic::Lambda term = reader.lambda({first.body.sort()});
  require(first.body.sort() == second.body.sort() && reader.done(), "the bags have different sorts of items");

  const logic::Placeholders slots({Sort::integer});
  const Point& x = slots.variables();
  const auto differ = [&](Op kind, const std::function<Term(const Term&)>& of_item) {
    return logic::not_equal(logic::fold(kind, x, fills_first(x), of_item(first(x))),
                            logic::fold(kind, x, fills_second(x), of_item(second(x))));
  };
  const Term one = logic::integer(1);
  require(is_bounded({Op::sum, x, fills_first(x), one}) && is_bounded({Op::sum, x, fills_second(x), one}),
          "a bag is not bounded");
  const Term in_size = differ(Op::sum, [&](const Term& /*item*/) { return one; });
  const Term in_copies =
      differ(Op::sum, [&](const Term& item) { return logic::to_int(logic::equal(item, first(witness))); });
  const Term in_folds = differ(op, [&](const Term& item) { return term({item}); });
  return {goal.assuming(logic::implies(
      in_folds, logic::logical_or({in_size, logic::logical_and({fills_first(witness), in_copies})})))};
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

// A bounded sum may be taken over one variable first. Where that one's bounds leave it no value, it gives 0.
Goals sum_out(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term sum = reader.series();
  const logic::Placeholders variables(logic::bound_sorts(sum));
  const logic::Opened opened = logic::open(sum, variables.variables());
  const Term& first = variables[static_cast<size_t>(reader.number(0, std::ssize(opened.variables) - 1))];
  require(sum.is(Op::sum) && is_bounded(opened) && first.sort() == Sort::integer && reader.done(),
          "sum_out takes a bounded sum, and the number of an int variable");

  Terms inner;
  Terms outer;
  for (const Term& part : logic::conjuncts(opened.condition))
    (logic::contains(part, first) ? inner : outer).push_back(part);
  const logic::Bounds bounds = logic::bounds_of(first, opened.condition);
  for (const Term& low : bounds.lower) {
    for (const Term& high : bounds.upper) outer.push_back(logic::less_equal(low, high));
  }
  const ClosedForm form = closed_form(logic::fold(Op::sum, {first}, logic::logical_and(inner), opened.body));
  require(form.premise.is_true(), "the inner sum has no closed form everywhere");
  Terms others = opened.variables;
  std::erase(others, first);
  const Term rest = logic::fold(Op::sum, others, logic::logical_and(outer), form.term());
  return with_regrouping(goal, sum, rest, {rest});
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
