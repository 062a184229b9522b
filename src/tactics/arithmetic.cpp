// Tactics that bring nonlinear arithmetic within a solver's reach.
#include <algorithm>

#include "logic/polynomial.hpp"
#include "logic/traverse.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_lifted_cases = 32;
constexpr size_t most_named_quotients = 200;

// A condition in the term that has no conditional of its own, and is under no binder.
Term first_condition(const Term& term) {
  Term found;
  logic::visit({term}, [&](const Term& part) {
    if (found || part.is_binder() || !part.has(Op::conditional)) return false;
    if (!part.is(Op::conditional)) return true;
    found = first_condition(part[0]);
    if (!found) found = part[0];
    return false;
  });
  return found;
}

std::optional<Term> lift_within(const Term& formula, size_t& cases_left) {
  const Term condition = first_condition(formula);
  if (!condition) return formula;
  if (cases_left == 0) return std::nullopt;
  --cases_left;
  const auto then = lift_within(logic::substitute(formula, {{condition, logic::boolean(true)}}), cases_left);
  if (!then) return std::nullopt;
  const auto otherwise =
      lift_within(logic::substitute(formula, {{condition, logic::boolean(false)}}), cases_left);
  if (!otherwise) return std::nullopt;
  return logic::conditional(condition, *then, *otherwise);
}

Goal name_division(const Goal& goal, const Term& a, const Term& b, const Terms& own, logic::Names& names) {
  const Term zero = logic::integer(0);
  const Term quotient = names.fresh("q", Sort::integer);
  const Term remainder = names.fresh("r", Sort::integer);
  logic::Substitution named = {{logic::floor_divide(a, b), quotient}, {logic::modulo(a, b), remainder}};
  std::erase_if(named, [](const auto& entry) { return entry.first.is_constant(); });
  Goal result = goal.substituted(named);
  result.assume(logic::implies(logic::less(zero, b), logic::between(zero, remainder, b - logic::integer(1))));
  result.assume(logic::implies(logic::less(b, zero), logic::between(b + logic::integer(1), remainder, zero)));
  result.assume(logic::implies(logic::equal(b, zero), logic::equal(quotient, zero)));
  const Term whole = b * quotient + remainder;
  // With the dividend written so, other divisions by b lose the multiple of b.
  const Terms variables = logic::free_variables({a});
  const auto is_own = [&](const Term& variable) { return is_in(variable, own); };
  for (const Term& variable : std::ranges::all_of(variables, is_own) ? variables : Terms{}) {
    const auto value = logic::solve_for(variable, logic::equal(a, whole));
    if (!value) continue;
    result = result.substituted({{variable, *value}});
    break;
  }
  return result.assume(logic::equal(a, whole));
}

// `own` are the variables that the goal had at first.
Goal name_quotient(const Goal& goal, const Term& term, const Terms& own, logic::Names& names) {
  if (term.is(Op::modulo) || term.is(Op::floor_divide)) {
    if (!term[1].is(Op::application)) return name_division(goal, term[0], term[1], own, names);
    const Term divisor = names.fresh("d", Sort::integer);  // it may read the dividend, as a gcd does
    return goal.substituted({{term[1], divisor}}).assume(logic::equal(divisor, term[1]));
  }
  const Term value = names.fresh("q", term.sort());
  Goal result = goal.substituted({{term, value}});
  if (term.is(Op::floor)) {
    return result.assume(logic::less_equal(value, term[0]))
        .assume(logic::less(term[0], value + logic::integer(1)));
  }
  const Term zero = logic::real(0);
  return result.assume(logic::conditional(logic::equal(term[1], zero), logic::equal(value, zero),
                                          logic::equal(value * term[1], term[0])));
}

// What is linear about a place on a circle: it is in range, and within a turn of that range it is known.
Term near_turns(const Term& remainder) {
  const Term& size = remainder[1];
  const auto in_range = [&](const Term& place) {
    return logic::between(logic::integer(0), place, size - logic::integer(1));
  };
  Terms facts = {logic::implies(logic::less(logic::integer(0), size), in_range(remainder))};
  // A difference of cells is seldom near the range, and such cases are dear; but its order does not matter.
  if (logic::collect({remainder[0]}, Op::application).size() > 1) {
    const auto divides = [&](const Term& a) {
      return logic::equal(logic::modulo(a, size), logic::integer(0));
    };
    return logic::logical_and({facts[0], logic::equal(divides(remainder[0]), divides(-remainder[0]))});
  }
  for (const Term& place : {remainder[0], remainder[0] - size, remainder[0] + size})
    facts.push_back(logic::implies(in_range(place), logic::equal(remainder, place)));
  return logic::logical_and(facts);
}

}  // namespace

std::optional<Term> lifted(const Term& comparison, size_t limit) { return lift_within(comparison, limit); }

Goals expand_products(const Goal& goal, const Arguments& /*arguments*/) { return {goal.map(logic::expand)}; }

Goals lift_conditionals(const Goal& goal, const Arguments& /*arguments*/) {
  const auto step = [](const Term& term) {
    if (!logic::is_comparison(term) || !term.has(Op::conditional)) return term;
    if (!term.has(Op::bitwise_xor) && !term.has(Op::gcd) && !logic::has_nonlinear({term})) return term;
    return lifted(term, most_lifted_cases).value_or(term);
  };
  return {goal.map([&](const Term& formula) { return logic::rewrite(formula, step); })};
}

Goals name_quotients(const Goal& goal, const Arguments& /*arguments*/) {
  logic::Names names(goal.formulas());
  const auto is_quotient = [](const Term& term) {
    return term.is(Op::floor) ||
           (logic::is_nonlinear(term) && !term.is(Op::multiply) && !term.is(Op::algebraic));
  };
  const Terms own = logic::free_variables(goal.formulas());
  Goal result = goal;
  for (size_t count = 0; count < most_named_quotients; ++count) {
    const Terms left = logic::collect(result.formulas(), is_quotient);
    if (left.empty()) break;
    const auto smallest =
        std::ranges::min_element(left, [](const Term& a, const Term& b) { return a.size() < b.size(); });
    result = name_quotient(result, *smallest, own, names);
  }
  return {result};
}

Goals hide_opaque(const Goal& goal, const Arguments& /*arguments*/) {
  logic::Abstraction abstraction(goal.formulas());
  return {goal.map([&](const Term& formula) { return abstraction.hide_opaque(formula); })};
}

Term generalised(const Term& term, logic::Abstraction& abstraction) {
  return logic::rewrite(term, [&](const Term& part) {
    return logic::is_nonlinear(part) ? abstraction.hide(part, {part.op()}) : part;
  });
}

Goal generalised(const Goal& goal, logic::Abstraction& abstraction) {
  Goal informed = goal;
  for (const Term& remainder : logic::collect(goal.formulas(), Op::modulo)) {
    if (logic::is_nonlinear(remainder)) informed.assume(near_turns(remainder));
  }
  Goal result{{}, generalised(goal.conclusion, abstraction)};
  for (const auto& [formula, label] : informed.hypotheses) {
    for (const Term& part : logic::conjuncts(generalised(formula, abstraction))) result.assume(part, label);
  }
  return result;
}

// Their true meaning is one interpretation of the functions, so a goal that holds for all holds for it.
Goals hide_nonlinear(const Goal& goal, const Arguments& /*arguments*/) {
  logic::Abstraction abstraction(goal.formulas());
  return {generalised(goal, abstraction)};
}

Term linearised(const Term& term, logic::Abstraction& abstraction) {
  return abstraction.hide(logic::expand(term), {Op::multiply, Op::bitwise_xor, Op::algebraic});
}

Goal linearised(const Goal& goal, logic::Abstraction& abstraction) {
  Goal result = goal.map([&](const Term& formula) { return linearised(formula, abstraction); });
  for (const Term& constant : logic::collect(goal.formulas(), Op::algebraic)) {
    const Term scale = logic::integer(1000000);
    const Term below = logic::floor(constant * scale);
    result.assume(
        logic::between(below, linearised(constant, abstraction) * scale, below + logic::integer(1)));
  }
  return result;
}

// Assumes the facts that the arguments name; then products and xors are mere functions.
Goals linearise(const Goal& goal, const Arguments& arguments) {
  const Goal informed = add_facts(goal, arguments)[0];
  logic::Abstraction abstraction(informed.formulas());
  return {linearised(informed, abstraction)};
}

}  // namespace pagoda::tactics
