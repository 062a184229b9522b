// "Beyond some d the board is as it began" survives a move if d is pushed past all that the move names.
#include "logic/text.hpp"
#include "planner/sums/plan.hpp"
#include "planner/sums/survey.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner::sums {

namespace {

// At least the size of any sum of the goal's int variables and constants, each taken at most twice.
Term reach_of(const Terms& formulas) {
  Terms sizes = {logic::integer(1)};
  for (const Term& variable : logic::free_variables(formulas)) {
    if (variable.sort() == Sort::integer) sizes.push_back(logic::absolute(variable));
  }
  mpq_class largest = 0;
  for (const Term& constant : logic::collect(formulas, Op::constant)) {
    if (constant.sort() == Sort::integer) largest = std::max(largest, mpq_class(abs(constant.value())));
  }
  return logic::integer(2) * (logic::add(sizes) + logic::number(2 * largest, Sort::integer));
}

}  // namespace

bool asks_for_horizon(const logic::Goal& goal) {
  const Term& wanted = goal.conclusion;
  return wanted.is(Op::exists) && logic::bound_sorts(wanted) == std::vector{Sort::integer} &&
         wanted[1].has(Op::forall) && wanted.has(Op::application);
}

Outcome push_horizon(const logic::Goal& goal, const Search& search) {
  const Term reach = reach_of(goal.formulas());
  Outcome outcome;
  for (const Term& horizon : {reach, -reach}) {
    outcome = search.limited(tuning::kQuery).by("witness", {logic::print(horizon)}, goal);
    if (outcome.proved()) break;
  }
  return outcome;
}

}  // namespace pagoda::planner::sums
