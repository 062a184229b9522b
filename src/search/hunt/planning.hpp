#pragma once

#include "search/hunt/pruning.hpp"

namespace pagoda::search {

// A start, a goal, and how hard to look for a way from one to the other.
struct PlanningProblem {
  model::Interpreter& interpreter;
  const model::State& start;
  const std::vector<Conjunct>& goal;
  Pruning& pruning;
  model::Reach reach;
  uint64_t effort;
  uint64_t most_moves;
  size_t most_states;  // held at once, as memory allows
};

using Plan = std::vector<model::Action>;

// These throw Fault and Unsupported.

// Depth first, by moves that meet the first part of the goal that is not yet met: an exact cover, for a
// tiling.
std::optional<Plan> plan_part_by_part(const PlanningProblem& problem);
// Depth first, towards the goal, trying moves that commute in one order only.
std::optional<Plan> plan_depth_first(const PlanningProblem& problem);
// Backwards from the goal, where it and the moves' guards only say what values cells have.
std::optional<Plan> plan_backwards(const PlanningProblem& problem);

}  // namespace pagoda::search
