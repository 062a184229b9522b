// Joins nested quantifiers of one kind, so that an equation in the inner one can fix a variable of the outer.
#include "logic/polynomial.hpp"
#include "tactics/general.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::tactics {
namespace {

constexpr size_t most_merged_cases = 16;

bool is_existential(const Term& formula) {
  return formula.is(Op::exists) || (formula.is(Op::logical_not) && formula[0].is(Op::forall));
}

bool is_worth_a_case(const Term& option, const Terms& variables) {
  return std::ranges::any_of(logic::conjuncts(option), [&](const Term& part) {
    const auto is_fixed = [&](const Term& variable) { return logic::solve_for(variable, part).has_value(); };
    return is_existential(part) || std::ranges::any_of(variables, is_fixed);
  });
}

// A condition that chooses between numbers in an equation, and has no such choice in it.
Term condition_in_equation(const Terms& parts) {
  for (const Term& part : parts) {
    if (!part.is(Op::equal) || !logic::is_comparison(part) || part.has(Op::bound)) continue;
    Term found;
    logic::visit({part}, [&](const Term& term) {
      if (term.is(Op::conditional) && !term[0].has(Op::conditional)) found = term[0];
      return !found;
    });
    if (found) return found;
  }
  return {};
}

// "For some values of the variables, the body". `exists` passes over `and` with what does not read its
// variable, and distributes over `or`.
Term merged_exists(const Terms& variables, const Term& body, size_t cases) {
  const Terms parts = logic::conjuncts(body);
  const auto with = [&](size_t place, const Term& part) {
    Terms changed = parts;
    changed[place] = part;
    return logic::logical_and(changed);
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!is_existential(parts[i])) continue;
    const Term& inner = parts[i].is(Op::exists) ? parts[i] : parts[i][0];
    const logic::Placeholders bound(logic::bound_sorts(inner));
    const Term inside = logic::open(inner, bound.variables()).body;
    Terms all = variables;
    append(all, bound.variables());
    return merged_exists(all, with(i, inner.is(Op::exists) ? inside : logic::logical_not(inside)), cases);
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    Terms options = logic::disjuncts(parts[i]);
    const auto gains = [&](const Term& option) { return is_worth_a_case(option, variables); };
    if (options.size() < 2 || options.size() > cases || std::ranges::none_of(options, gains)) continue;
    for (Term& option : options) option = merged_exists(variables, with(i, option), cases / options.size());
    return logic::logical_or(options);
  }
  const Term condition = cases > 1 ? condition_in_equation(parts) : Term();
  if (!condition) return logic::exists(variables, body);
  const auto where = [&](bool holds) {
    const Term rest = logic::substitute(body, {{condition, logic::boolean(holds)}});
    return merged_exists(
        variables, logic::logical_and({logic::equal(condition, logic::boolean(holds)), rest}), cases / 2);
  };
  return logic::logical_or({where(true), where(false)});
}

Term merged_quantifier(const Term& term) {
  if (!term.is(Op::forall) && !term.is(Op::exists)) return term;
  const logic::Placeholders bound(logic::bound_sorts(term));
  const Term body = logic::open(term, bound.variables()).body;
  const Term wanted = term.is(Op::exists) ? body : logic::logical_not(body);
  const Term some = merged_exists(bound.variables(), wanted, most_merged_cases);
  if (some == logic::exists(bound.variables(), wanted)) return term;
  return term.is(Op::exists) ? some : logic::logical_not(some);
}

}  // namespace

Goals merge_quantifiers(const Goal& goal, const Arguments& /*arguments*/) {
  return {goal.map([](const Term& formula) { return logic::rewrite(formula, merged_quantifier); })};
}

}  // namespace pagoda::tactics
