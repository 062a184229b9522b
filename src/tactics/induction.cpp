// Tactics that prove something on the way, and strong induction.
#include "tactics/general.hpp"

namespace pagoda::tactics {

Goals have_first(const Goal& goal, const Arguments& arguments) {
  const Term step = term_argument(arguments, 0, Sort::boolean);
  return {goal.concluding(step), goal.assuming(step)};
}

// Fix all other symbols. If the goal fails at some values of the variables, it fails at some where no other
// failure has a smaller measure >= 0; and there the new hypothesis holds.
Goals assume_smaller_cases(const Goal& goal, const Arguments& arguments) {
  const Term measure = term_argument(arguments, 0, Sort::integer);
  Terms variables;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const Term variable = term_argument(arguments, i);
    require(variable.is(Op::variable) && add_once(variables, variable), "induction is on distinct variables");
  }
  Terms failure = goal.denial();
  std::erase_if(failure, [&](const Term& part) { return !logic::contains_any(part, variables); });
  const logic::Placeholders others(mapped(variables, &Term::sort));
  const auto there = [&](const Term& term) { return logic::substitute(term, variables, others.variables()); };
  const Term is_smaller = logic::between(logic::integer(0), there(measure), measure - logic::integer(1));
  const Term holds = logic::logical_not(there(logic::logical_and(failure)));
  return {goal.assuming(logic::forall(others.variables(), logic::implies(is_smaller, holds)))};
}

}  // namespace pagoda::tactics
