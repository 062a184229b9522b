#include "logic/goal.hpp"

#include <unordered_set>

#include "logic/node.hpp"
#include "logic/text.hpp"

namespace pagoda::logic {

Goal& Goal::assume(const Term& formula, const std::string& label) {
  check_sort(formula, Sort::boolean);
  if (!formula.is_true()) hypotheses.push_back({formula, label});
  return *this;
}

Goal Goal::assuming(const Term& formula) const { return Goal(*this).assume(formula); }

Goal Goal::concluding(const Term& formula) const {
  check_sort(formula, Sort::boolean);
  return {hypotheses, formula};
}

Goal Goal::map(const std::function<Term(const Term&)>& f) const {
  Goal result;
  for (const Hypothesis& hypothesis : hypotheses) result.assume(f(hypothesis.formula), hypothesis.label);
  return result.concluding(f(conclusion));
}

Goal Goal::substituted(const Substitution& replacements) const {
  return map([&](const Term& formula) { return substitute(formula, replacements); });
}

Terms Goal::formulas() const {
  Terms all = mapped(hypotheses, &Hypothesis::formula);
  all.push_back(conclusion);
  return all;
}

Terms Goal::denial() const {
  Terms whole = formulas();
  whole.back() = logical_not(conclusion);
  Terms parts;
  std::unordered_set<Term> seen;
  for (const Term& formula : whole) {
    for (const Term& part : conjuncts(formula)) {
      if (seen.insert(part).second) parts.push_back(part);
    }
  }
  return parts;
}

bool Goal::has(Op op) const {
  return conclusion.has(op) ||
         std::ranges::any_of(hypotheses, [&](const Hypothesis& h) { return h.formula.has(op); });
}

std::string print(const Goal& goal) {
  std::string text;
  for (const auto& [formula, label] : goal.hypotheses) {
    text += "  " + (label.empty() ? "" : label + ": ") + print(formula) + "\n";
  }
  return text + "  |- " + print(goal.conclusion) + "\n";
}

}  // namespace pagoda::logic
