// Brings ranges that end a few terms apart to one end, so that what is left of their folds can be compared.
#include "tactics/sums/series.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

namespace {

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
