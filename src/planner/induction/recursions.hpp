#pragma once

#include "logic/goal.hpp"
#include "logic/recursion.hpp"

namespace pagoda::planner::induction {

using logic::Goal;
using logic::Op;
using logic::Sort;
using logic::Term;
using logic::Terms;

// The recursive defs that a goal's signposts tell of.
class Recursions {
 public:
  explicit Recursions(const Goal& goal);

  bool empty() const { return known_.empty(); }
  bool is_call(const Term& term) const;
  bool has_call(const Term& term) const;    // under a binder too
  bool defines(const Term& formula) const;  // it is a def's equation or signpost

  // The `forall`s that say that a def never faults. Each stands beside every call that must have a value.
  Terms totalities(const Terms& formulas) const;

  // Each of these takes a call.
  logic::Recursion at(const Term& call) const;
  const Term& equation_of(const Term& call) const { return known_.at(logic::function_of(call)).equation; }
  // Whether the def calls itself with something else in that place.
  bool varies(const Term& call, size_t place) const;
  Terms inner_calls(const Term& call) const { return calls_in({at(call).body}); }

  Terms calls_in(const Terms& formulas) const;  // the closed ones
  // The calls, and those that they make in fewer than `depth` further steps, nearest first. A step from a
  // call whose measure is a constant is free.
  Terms within(const Terms& calls, int depth) const;

 private:
  struct Known {
    Term signpost;
    Term equation;
    std::vector<bool> varies;
  };
  std::map<logic::Function, Known> known_;
};

}  // namespace pagoda::planner::induction
