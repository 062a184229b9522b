#pragma once

#include <functional>
#include <string>
#include <vector>

#include "logic/traverse.hpp"

namespace pagoda::logic {

struct Hypothesis {
  Term formula;
  // Empty for a part of the problem. A label, such as a lemma's name, marks one that a proof may do without;
  // several may share it.
  std::string label = {};

  friend bool operator==(const Hypothesis&, const Hypothesis&) = default;
};

// Holds if the conclusion follows from the hypotheses, whatever the free variables and functions are.
struct Goal {
  std::vector<Hypothesis> hypotheses;
  Term conclusion = boolean(false);

  Goal& assume(const Term& formula, const std::string& label = {});
  Goal assuming(const Term& formula) const;
  Goal concluding(const Term& formula) const;                 // the same hypotheses
  Goal map(const std::function<Term(const Term&)>& f) const;  // on each hypothesis and the conclusion
  Goal substituted(const Substitution& replacements) const;
  Terms formulas() const;  // the hypotheses, then the conclusion
  Terms denial() const;    // the conjuncts of the hypotheses and of the negated conclusion, without repeats
  bool has(Op op) const;

  friend bool operator==(const Goal&, const Goal&) = default;
};

std::string print(const Goal& goal);  // a line for each formula

}  // namespace pagoda::logic
