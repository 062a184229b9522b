#pragma once

#include "route/ground/invariants.hpp"
#include "route/lowered.hpp"

namespace pagoda::route {

// A problem as operators. In every reachable state they are just the legal moves, and nothing faults there.
// It refers to itself, and so stays where it is.
struct Puzzle {
  // Throws Unsupported if the rules do not come apart, or no invariant rules a fault out.
  explicit Puzzle(Lowered& lowered);
  Puzzle(const Puzzle&) = delete;
  Puzzle& operator=(const Puzzle&) = delete;

  const Variables variables;
  const size_t words;  // of a packed state
  const std::vector<State> starts;
  Invariants invariants;
  const std::vector<Operator> operators;
  const std::vector<Operator> goals;  // with no effects
  const Matcher legal;
  const Matcher at_goal;

  Packed packed(const Value* state) const;
  std::vector<State> wander(size_t count, size_t stride) const;  // states along random plays
  // Throws InternalError unless the interpreter has the same moves and the same view of the goal.
  void cross_check(const std::vector<State>& states, Lowered& lowered) const;
};

// grounding.cpp

// It leaves only true invariants.
std::vector<Operator> ground_rules(Lowered& lowered, const Variables& variables,
                                   const std::vector<State>& starts, Invariants& invariants);
std::vector<Operator> ground_goal(Lowered& lowered, const Variables& variables, const Invariants& invariants);

}  // namespace pagoda::route
