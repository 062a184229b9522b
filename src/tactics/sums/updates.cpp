// After a move, a sum reads `if x == i then new else old(x)`. It is the sum that reads `old(x)` alone, plus
// the difference of the two at x = i. Writes come out one at a time, so cells that coincide need no care.
#include <algorithm>

#include "logic/node.hpp"
#include "logic/polynomial.hpp"
#include "tactics/sums/series.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

namespace {

constexpr long widest_turn = 4;
constexpr size_t most_updates = 2000;

bool includes_all(const Terms& parts, const Terms& wanted) {
  return std::ranges::all_of(wanted, [&](const Term& part) { return is_in(part, parts); });
}

Pin pin_from(const Terms& conjuncts, const Terms& variables) {
  Pin pin;
  for (const Term& equation : conjuncts) {
    if (!equation.is(Op::equal) || equation.node().loose != 0 || equation[0].sort() == Sort::boolean)
      continue;
    const Term rest = logic::substitute(equation, pin.values);
    if (!rest.is(Op::equal)) continue;
    for (const Term& variable : variables) {
      if (!logic::contains(rest, variable)) continue;
      const std::optional<Term> value = logic::solve_for(variable, rest);
      if (!value || logic::contains(*value, variable)) continue;
      // With `x == table(y)` the line would follow the state, and the sums along it would match nothing.
      if (value->has(Op::application) && logic::contains_any(*value, variables)) continue;
      for (auto& [other, known] : pin.values) known = logic::substitute(known, {variable}, {*value});
      pin.values.emplace(variable, *value);
      pin.equations.push_back(equation);
      break;
    }
  }
  return pin;
}

Term undo(Op op, const Term& a, const Term& b) {
  return op == Op::sum ? logic::expand(a - b) : logic::bitwise_xor({a, b});
}

bool is_on_circle(const Term& x, const Term& size, const Terms& range) {
  return includes_all(range, {logic::less_equal(logic::integer(0), x), logic::less(x, size)});
}

// While 0 <= x < n, (x + c) % n is x + c, except at the |c| values of x that pass an end of the range.
Term unwound(const Term& term, const Term& x, const Terms& range) {
  if (term[1].is_constant()) return term;
  const Term& size = term[1];
  const Term shift = term[0] - x;
  if (!shift.is_constant() || abs(shift.value()) > widest_turn || !is_on_circle(x, size, range)) return term;
  Term result = term[0];
  for (long i = 0; i < abs(shift.value()); ++i) {
    const Term end = shift.value() > 0 ? size - logic::integer(i + 1) : logic::integer(i);
    const Term past = end + shift;
    const Term wrapped = past.is_number(-1) ? size + past : logic::modulo(past, size);
    result = logic::conditional(logic::equal(x, end), wrapped, result);
  }
  return result;
}

// While 0 <= x < n, n divides x + t just where x is -t % n; likewise for -x + t.
Term pinned_on_circle(const Term& equation, const Term& x, const Terms& range) {
  if (!equation[0].is(Op::modulo) || !equation[1].is_number(0)) return equation;
  const Term& size = equation[0][1];
  if (!is_on_circle(x, size, range)) return equation;
  for (const Term& place : {x - equation[0][0], x + equation[0][0]}) {
    if (!logic::contains_any(place, logic::free_variables({x})) && !place.is_constant())
      return logic::equal(x, logic::modulo(place, size));
  }
  return equation;
}

logic::Opened off_the_circle(logic::Opened opened) {
  if (!opened.condition.has(Op::modulo) && !opened.body.has(Op::modulo)) return opened;
  for (const Term& x : opened.variables) {
    const Terms range = logic::conjuncts(opened.condition);
    const auto step = [&](const Term& term) {
      if (!term.is(Op::modulo) || x.sort() != Sort::integer || logic::contains(term[1], x)) return term;
      // The places may be numbered from 1.
      const Term from_zero = unwound(term, x, range);
      return from_zero != term ? from_zero : unwound(term, x - logic::integer(1), range);
    };
    const auto pin = [&](const Term& term) {
      if (!term.is(Op::equal) || x.sort() != Sort::integer) return term;
      const Term from_zero = pinned_on_circle(term, x, range);
      return from_zero != term ? from_zero : pinned_on_circle(term, x - logic::integer(1), range);
    };
    opened.condition = logic::rewrite(opened.condition, step);
    opened.body = logic::rewrite(logic::rewrite(opened.body, pin), step);
  }
  return opened;
}

class Updater {
 public:
  explicit Updater(bool lines) : lines_(lines) {}

  Term operator()(const Term& term) {
    const bool is_value = term.is(Op::sum) || term.is(Op::xorsum);
    if (!is_value && !term.is(Op::converges)) return term;
    const logic::Placeholders variables(logic::bound_sorts(term));
    const logic::Opened opened = logic::open(term, variables.variables());
    return is_value ? value_of(off_the_circle(opened)) : convergence_of(opened);
  }

 private:
  // Finitely many terms have no bearing on convergence.
  Term convergence_of(logic::Opened opened) {
    while (const std::optional<Pin> pin = next_pin(opened, false)) opened = without(opened, *pin);
    return logic::close(opened);
  }

  Term value_of(logic::Opened opened) {
    if (opened.variables.empty()) {
      return logic::conditional(opened.condition, opened.body, identity(opened.op, opened.body.sort()));
    }
    Terms parts;
    while (const std::optional<Pin> pin = next_pin(opened, lines_)) {
      const logic::Opened rest = without(opened, *pin);
      parts.push_back(value_of(difference(opened, rest, *pin)));
      opened = rest;
    }
    parts.push_back(logic::close(opened));
    return combine(opened.op, parts);
  }

  // A line has infinitely many points unless the fold is bounded, with it and without it.
  std::optional<Pin> next_pin(const logic::Opened& opened, bool lines) {
    require(++updates_ < most_updates, "too many updates");
    const std::vector<Pin> pins = pins_of(opened);
    for (const Pin& pin : pins) {
      if (pin.values.size() == opened.variables.size()) return pin;
    }
    if (!lines || !is_bounded(opened)) return std::nullopt;
    for (const Pin& pin : pins) {
      if (is_bounded(without(opened, pin))) return pin;
    }
    return std::nullopt;
  }

  static logic::Opened without(const logic::Opened& opened, const Pin& pin) {
    return {opened.op, opened.variables, denying(opened.condition, pin.equations),
            denying(opened.body, pin.equations)};
  }

  // The terms of `with` less those of `rest`, over the variables that the pin leaves free.
  static logic::Opened difference(const logic::Opened& with, const logic::Opened& rest, const Pin& pin) {
    const auto pinned = [&](const Term& term) { return logic::substitute(term, pin.values); };
    Terms ours = logic::conjuncts(pinned(with.condition));
    Terms theirs = logic::conjuncts(pinned(rest.condition));
    Terms shared;
    for (const Term& part : Terms(ours)) {
      if (std::erase(theirs, part) == 0) continue;
      std::erase(ours, part);
      shared.push_back(part);
    }
    const Term unit = identity(with.op, with.body.sort());
    const Term body = undo(with.op, logic::conditional(logic::logical_and(ours), pinned(with.body), unit),
                           logic::conditional(logic::logical_and(theirs), pinned(rest.body), unit));
    Terms free = with.variables;
    std::erase_if(free, [&](const Term& variable) { return pin.values.contains(variable); });
    return {with.op, free, logic::logical_and(shared), body};
  }

  bool lines_;
  size_t updates_ = 0;
};

}  // namespace

std::vector<Pin> pins_of(const logic::Opened& opened) {
  std::vector<Pin> pins;
  logic::visit({opened.condition, opened.body}, [&](const Term& term) {
    if (!term.has(Op::equal)) return false;
    if (term.is(Op::equal) || term.is(Op::logical_and) || term.is(Op::logical_or)) {
      Pin pin = pin_from(logic::conjuncts(term.is(Op::logical_or) ? logic::logical_not(term) : term),
                         opened.variables);
      if (!pin.values.empty()) pins.push_back(std::move(pin));
    }
    return true;
  });
  return pins;
}

Term denying(const Term& term, const Terms& equations) {
  require(!equations.empty(), "no equation to deny");
  return logic::rewrite(term, [&](const Term& part) {
    if (part.sort() != Sort::boolean) return part;
    if (includes_all(logic::conjuncts(part), equations)) return logic::boolean(false);
    if (part.is(Op::logical_or) && includes_all(logic::conjuncts(logic::logical_not(part)), equations)) {
      return logic::boolean(true);
    }
    return part;
  });
}

Goals sum_updates(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const bool lines = reader.number(0, 1) == 1;
  require(reader.done(), "too many arguments");
  return {goal.map([&](const Term& formula) {
    Updater updater(lines);
    return logic::rewrite(formula, std::ref(updater));
  })};
}

}  // namespace pagoda::tactics::sums
