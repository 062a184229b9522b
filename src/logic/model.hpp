#pragma once

#include <map>
#include <unordered_map>

#include "logic/term.hpp"
#include "logic/traverse.hpp"

namespace pagoda::logic {

// Values for variables and functions. One that is not listed is 0, or false, everywhere.
struct Model {
  Substitution variables;
  std::map<Function, Lambda> functions;

  // A constant or a polynomial in algebraic constants; but a binder over very many values stays in the
  // result.
  Term evaluate(const Term& term) const;
};

// Evaluates many terms in one model, which must outlive it. Placeholders stay as they are.
class Evaluation {
 public:
  explicit Evaluation(const Model& model) : model_(model) {}
  Term operator()(const Term& term);

 private:
  Term compute(const Term& term);
  Term through_binder(const Term& binder);

  const Model& model_;
  std::unordered_map<Term, Term> done_;
  size_t cases_left_ = 10000;
};

}  // namespace pagoda::logic
