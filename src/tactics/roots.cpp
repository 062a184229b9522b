// Brings terms with algebraic constants into one form, so that equal terms are written alike.
#include "logic/algebraic.hpp"
#include "logic/polynomial.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::tactics {

// The constant is the only root of its polynomial in its interval.
Goals rewrite_root(const Goal& goal, const Arguments& arguments) {
  const Term constant = term_argument(arguments, 0);
  const Term value = term_argument(arguments, 1, Sort::real);
  require(constant.is(Op::algebraic), "an argument is no algebraic constant");
  const logic::Root root = logic::root_of(constant);
  Term total = logic::real(0);
  for (size_t i = root.coefficients.size(); i-- > 0;)
    total = total * value + logic::integer(root.coefficients[i]);
  require(logic::exact_sign(total) == 0, "the value is no root of the polynomial");
  require(logic::between(logic::real(root.low), value, logic::real(root.high)).is_true(),
          "the value is another root");
  return {goal.substituted({{constant, value}})};
}

Term split_floor(const Term& term) {
  if (!term.is(Op::floor)) return term;
  const Term value = logic::expand(term[0]);
  const logic::Linear sum = logic::Linear::of(value);
  Term whole = logic::integer(logic::round_down(sum.constant));
  for (const auto& [part, coefficient] : sum.coefficients) {
    if (part.is(Op::to_real)) whole = whole + logic::integer(logic::round_down(coefficient)) * part[0];
  }
  return whole + logic::floor(value - whole);
}

Goals split_floors(const Goal& goal, const Arguments& /*arguments*/) {
  return {goal.map([](const Term& formula) { return logic::rewrite(formula, split_floor); })};
}

}  // namespace pagoda::tactics
