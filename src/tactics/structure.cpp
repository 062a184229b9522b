// Tactics that weaken a goal or cut it into cases.
#include <algorithm>

#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

constexpr long most_cases = 1024;

// The equation stays, so that a model of the case is one of the goal.
Goal case_where(const Goal& goal, const Term& term, const Term& value) {
  return goal.substituted({{term, value}}).assume(logic::equal(term, value));
}

}  // namespace

Goals keep_labels(const Goal& goal, const Arguments& arguments) {
  Goal kept = goal;
  std::erase_if(kept.hypotheses, [&](const logic::Hypothesis& hypothesis) {
    return !hypothesis.label.empty() && !is_in(hypothesis.label, arguments);
  });
  return {kept};
}

Goals drop_hypotheses(const Goal& goal, const Arguments& arguments) {
  Goal kept = goal;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const long index = number_argument(arguments, i, 0, std::ssize(goal.hypotheses) - 1);
    kept.hypotheses[static_cast<size_t>(index)].formula = logic::boolean(true);
  }
  std::erase_if(kept.hypotheses,
                [](const logic::Hypothesis& hypothesis) { return hypothesis.formula.is_true(); });
  return {kept};
}

Goals split_conclusion(const Goal& goal, const Arguments& /*arguments*/) {
  return mapped(logic::conjuncts(goal.conclusion), [&](const Term& part) { return goal.concluding(part); });
}

Goals split_cases(const Goal& goal, const Arguments& arguments) {
  const Term condition = term_argument(arguments, 0, Sort::boolean);
  return {goal.assuming(condition), goal.assuming(logic::logical_not(condition))};
}

Goals split_values(const Goal& goal, const Arguments& arguments) {
  const Term term = term_argument(arguments, 0, Sort::integer);
  const Term low = term_argument(arguments, 1, Sort::integer);
  const long count = number_argument(arguments, 2, 1, most_cases);
  Goals cases;
  for (long i = 0; i < count; ++i) cases.push_back(case_where(goal, term, low + logic::integer(i)));
  const Term inside = logic::between(low, term, low + logic::integer(count - 1));
  const logic::Terms known = goal.denial();
  const logic::Terms needed = logic::conjuncts(inside);
  const auto is_known = [&](const Term& bound) { return is_in(bound, known); };
  if (!std::ranges::all_of(needed, is_known)) cases.push_back(goal.assuming(logic::logical_not(inside)));
  return cases;
}

Goals rewrite_by_equation(const Goal& goal, const Arguments& arguments) {
  const Term term = term_argument(arguments, 0);
  const Term value = term_argument(arguments, 1, term.sort());
  require(is_in(logic::equal(term, value), goal.denial()), "the equation is no hypothesis");
  return {goal.substituted({{term, value}})};
}

Goals split_residues(const Goal& goal, const Arguments& arguments) {
  const Term term = term_argument(arguments, 0, Sort::integer);
  const long modulus = number_argument(arguments, 1, 1, most_cases);
  logic::Names names(goal.formulas());
  names.avoid(term);
  const Term multiple = logic::integer(modulus) * names.fresh("q", Sort::integer);
  Goals cases;
  for (long residue = 0; residue < modulus; ++residue) {
    cases.push_back(case_where(goal, term, multiple + logic::integer(residue)));
  }
  return cases;
}

}  // namespace pagoda::tactics
