#pragma once

#include "logic/abstraction.hpp"
#include "logic/model.hpp"

// Facts, as tactics::fact names them, that rule out a model of a linearised goal.
namespace pagoda::planner {

// Gives terms the values that the model gives their linearised forms: a product need not be right.
class LinearModel {
 public:
  LinearModel(const logic::Model& model, logic::Abstraction& abstraction)
      : evaluate_(model), abstraction_(abstraction) {}

  logic::Term operator()(const logic::Term& term);
  mpq_class number(const logic::Term& term);

 private:
  logic::Evaluation evaluate_;
  logic::Abstraction& abstraction_;
};

// `literals` are what the model relies on; `formulas` are all that the solver saw, multiplied out.
logic::Terms product_facts(const logic::Terms& literals, const logic::Terms& formulas, LinearModel& model);
logic::Terms xor_facts(const logic::Terms& literals, LinearModel& model);

// These need no model: the goal's own squares are not negative, and a quadratic form with no rational root
// is 0 only at 0.
logic::Terms square_facts(const logic::Terms& formulas);
logic::Terms irrationality_facts(const logic::Terms& formulas);

}  // namespace pagoda::planner
