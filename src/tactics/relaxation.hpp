#pragma once

#include <unordered_map>

#include "logic/binder.hpp"
#include "logic/goal.hpp"

namespace pagoda::tactics {

// Formulas with reals for their ints. All that is left of their being whole is that what is compared with an
// int is not strictly within 1 of it, so a solver never has to branch. A model in ints is still a model.
class Relaxation {
 public:
  logic::Term assume(const logic::Term& formula);  // returns it as the goal has it
  logic::Term operator()(const logic::Term& term);

  const logic::Goal& goal() const { return goal_; }

 private:
  logic::Term convert(const logic::Term& term);
  logic::Term quotient(const logic::Term& division, const logic::Terms& parts);

  logic::Goal goal_;
  std::map<logic::Function, std::string> names_;
  std::unordered_map<logic::Term, logic::Term> done_;
};

}  // namespace pagoda::tactics
