// What is true of any row of values, though no finite set of instances shows it.
#include "tactics/sums/series.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

// If no place where it holds is followed by one where it fails, then it holds just from some place on: the
// first where it does, or else high + 1.
Goals first_change(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Point witness = reader.witness();
  require_sorts(witness, {Sort::integer});
  const logic::Lambda holds = reader.lambda({Sort::integer});
  const Term low = reader.term(Sort::integer);
  const Term high = reader.term(Sort::integer);
  require(reader.done(), "too many arguments");

  const Term& at = witness.front();
  const Term next = at + logic::integer(1);
  const Term falls = logic::logical_and({logic::less_equal(low, at), logic::less_equal(next, high),
                                         holds({at}), logic::logical_not(holds({next}))});
  const logic::Placeholders x({Sort::integer});
  const Term rises_once =
      logic::forall(x.variables(), logic::implies(logic::between(low, x[0], high),
                                                  logic::equal(holds({x[0]}), logic::less_equal(at, x[0]))));
  return {goal.assuming(logic::logical_or({falls, rises_once}))};
}

// For each value that the map takes on the set, the new function picks a member that has it.
Goals choose_inverse(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term name = reader.term();
  const logic::Lambda is_member = reader.lambda({Sort::integer});
  const logic::Lambda map = reader.lambda({Sort::integer});
  require(name.is(Op::variable) && reader.done(), "choose_inverse takes a name, a set and a map");

  const logic::Placeholders x({Sort::integer});
  const Term value = map({x[0]});
  Terms in_use = goal.formulas();
  append(in_use, {is_member({x[0]}), value});
  require(logic::Names(in_use).fresh_name(name.name()) == name.name(), "the function's name is not fresh");
  const Term chosen = logic::Function{name.name(), {value.sort()}, Sort::integer}({value});
  const Term fits = logic::logical_and({is_member({chosen}), logic::equal(map({chosen}), value)});
  return {goal.assuming(logic::forall(x.variables(), logic::implies(is_member({x[0]}), fits)))};
}

}  // namespace pagoda::tactics::sums
