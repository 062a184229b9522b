// The tactic that says what extrema mean, in quantifiers.
#include <algorithm>

#include "logic/traverse.hpp"
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

// Each variable is a bool, or an int with bounds that read only the variables before it.
bool has_finite_range(const logic::Opened& fold) {
  for (auto variable = fold.variables.begin(); variable != fold.variables.end(); ++variable) {
    if (variable->sort() == Sort::boolean) continue;
    if (variable->sort() == Sort::real) return false;
    const auto is_earlier = [&](const Term& bound) {
      return !logic::contains_any(bound, {variable, fold.variables.end()});
    };
    const logic::Bounds bounds = logic::bounds_of(*variable, fold.condition);
    if (std::ranges::none_of(bounds.lower, is_earlier) || std::ranges::none_of(bounds.upper, is_earlier)) {
      return false;
    }
  }
  return true;
}

Term meaning_of_extremum(const Term& extremum, const Term& value, logic::Names& names) {
  const logic::Opened fold = names.open(extremum);
  const auto bounds_all = [&](const Term& bound) {
    const Term beyond =
        extremum.is(Op::least) ? logic::less_equal(bound, fold.body) : logic::less_equal(fold.body, bound);
    return logic::forall(fold.variables, logic::implies(fold.condition, beyond));
  };
  const auto is_taken = [&](const Term& bound) {
    return logic::exists(fold.variables,
                         logic::logical_and({fold.condition, logic::equal(fold.body, bound)}));
  };
  Terms premises = {logic::exists(fold.variables, fold.condition)};
  if (!has_finite_range(fold)) {
    const Term bound = names.fresh("bound", extremum.sort());
    const Term attained = extremum.sort() == Sort::integer ? logic::boolean(true) : is_taken(bound);
    premises.push_back(logic::exists({bound}, logic::logical_and({bounds_all(bound), attained})));
  }
  return logic::implies(logic::logical_and(premises),
                        logic::logical_and({bounds_all(value), is_taken(value)}));
}

}  // namespace

// Those of the goal, and any in the arguments.
Goals describe_extrema(const Goal& goal, const Arguments& arguments) {
  Terms terms = goal.formulas();
  for (size_t i = 0; i < arguments.size(); ++i) terms.push_back(term_argument(arguments, i));
  logic::Names names(terms);
  Goal result = goal;
  logic::Substitution values;
  const auto is_extremum = [](const Term& term) { return term.is(Op::least) || term.is(Op::greatest); };
  for (const Term& extremum : logic::collect(terms, is_extremum)) {
    values[extremum] = names.fresh("extreme", extremum.sort());
    result.assume(meaning_of_extremum(extremum, values[extremum], names));
  }
  return {result.substituted(values)};
}

}  // namespace pagoda::tactics
