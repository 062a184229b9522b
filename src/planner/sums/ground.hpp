#pragma once

#include "logic/abstraction.hpp"
#include "planner/sums/instances.hpp"

namespace pagoda::planner::sums {

// A goal with its quantifiers replaced by their instances at the cells that it reads. So a solver answers
// quickly, and with a model if it has no proof.
class Ground {
 public:
  // What helped with a goal like this one.
  struct Memory {
    std::set<Term> taken;        // the hypotheses that some model broke
    logic::Substitution places;  // values for the variables in subscripts
  };
  // The cells that `seeds` read get instances too.
  explicit Ground(Chain chain, const Terms& seeds = {}, Memory memory = {});
  const Memory& memory() const { return memory_; }

  // Proofs of the chain's first goal: with products as mere functions, and with what is true of them.
  Outcome prove_linear() const;
  Outcome prove_nonlinear(Work work) const;
  bool is_nonlinear() const;

  // Whether `wanted` can hold as well. `proved` means that it cannot, and comes with no proof.
  Outcome solve_linear(const Term& wanted);
  Outcome solve_nonlinear(const Term& wanted);
  // Those of `formulas`, which are among the hypotheses, without which `wanted` might hold.
  Terms needed(const Terms& formulas, const Term& wanted);

  // In a model from `solve_linear`. A quantifier is taken at its word.
  Term value(const Term& term, logic::Evaluation& evaluate);
  // The literals and quantifiers of `formulas` that make them true in such a model.
  Terms reasons(const Terms& formulas, logic::Evaluation& evaluate);

 private:
  Term linear(const Term& term);
  logic::Goal without_binders(const Chain& chain);
  const logic::Goal& linear_goal();

  Chain chain_;
  Instances instances_;
  Chain exact_;  // without the facts that stand in for products
  logic::Abstraction abstraction_;
  Memory memory_;
  std::optional<logic::Goal> linear_;
};

}  // namespace pagoda::planner::sums
