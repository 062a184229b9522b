#include "tactics/relaxation.hpp"

#include "logic/abstraction.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::tactics {

Term Relaxation::assume(const Term& formula) {
  Term relaxed = (*this)(formula);
  goal_.assume(relaxed);
  return relaxed;
}

Term Relaxation::operator()(const Term& term) {
  if (const auto known = done_.find(term); known != done_.end()) return known->second;
  return done_[term] = convert(term);
}

Term Relaxation::quotient(const Term& division, const Terms& parts) {
  require(division[1].is_constant() && division[1].value() > 0, "a divisor is not known");
  Term whole = logic::Function{"quotient", {Sort::real, Sort::real}, Sort::real}(parts);
  goal_.assume(logic::between(logic::real(0), parts[0] - parts[1] * whole, parts[1] - logic::real(1)));
  return whole;
}

Term Relaxation::convert(const Term& term) {
  const Sort sort = term.sort() == Sort::boolean ? Sort::boolean : Sort::real;
  if (term.is_constant()) return sort == Sort::real ? logic::to_real(term) : term;
  require(!term.is_binder(), "the goal has a binder");
  const Terms parts = mapped(term.arguments(), [&](const Term& part) { return (*this)(part); });
  if (term.is(Op::variable) || term.is(Op::application)) {
    // Symbols that differed only in their sorts must stay apart.
    const auto [entry, is_new] =
        names_.try_emplace(logic::function_of(term), "r" + std::to_string(names_.size()));
    return logic::Function{entry->second, mapped(parts, &Term::sort), sort}(parts);
  }
  if (term.is(Op::to_real)) return parts[0];
  if (term.is(Op::floor_divide)) return quotient(term, parts);
  if (term.is(Op::modulo)) return parts[0] - parts[1] * (*this)(logic::floor_divide(term[0], term[1]));
  require(sort == Sort::boolean || term.is(Op::add) || term.is(Op::multiply) || term.is(Op::conditional),
          "an operator has no meaning on reals");
  Term result = logic::rebuild(term, parts);
  if (logic::is_comparison(term) && term[0].sort() == Sort::integer) {
    const Term one = logic::real(1);
    goal_.assume(logic::logical_or(
        {result, logic::less_equal(parts[1] + one, parts[0]), logic::less_equal(parts[0], parts[1] - one)}));
  }
  return result;
}

Goals relax_ints(const Goal& goal, const Arguments& /*arguments*/) {
  Relaxation relaxation;
  for (const Term& formula : goal.denial()) relaxation.assume(formula);
  return {relaxation.goal()};
}

}  // namespace pagoda::tactics
