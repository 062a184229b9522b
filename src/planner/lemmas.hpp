#pragma once

#include "logic/abstraction.hpp"
#include "logic/model.hpp"

// Facts, as tactics::fact names them, that rule out a model of a linearised goal.
namespace pagoda::planner {

using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

// Gives terms the values that the model gives their linearised forms: a product need not be right.
class LinearModel {
 public:
  LinearModel(const logic::Model& model, logic::Abstraction& abstraction)
      : evaluate_(model), abstraction_(abstraction) {}

  Term operator()(const Term& term);
  mpq_class number(const Term& term);

 private:
  logic::Evaluation evaluate_;
  logic::Abstraction& abstraction_;
};

// `literals` are what the model relies on; `formulas` are all that the solver saw, multiplied out.
Terms product_facts(const Terms& literals, const Terms& formulas, LinearModel& model);
Terms xor_facts(const Terms& literals, LinearModel& model);

// These need no model: the goal's own squares are not negative, and a quadratic form with no rational root
// is 0 only at 0.
Terms square_facts(const Terms& formulas);
Terms irrationality_facts(const Terms& formulas);
// Nor do these: the sign of a sum with a common factor follows from that of the rest.
Terms factoring_facts(const Terms& known);

}  // namespace pagoda::planner
