#pragma once

#include "search/pruning.hpp"

namespace pagoda::search {

// A start, a goal, and how hard to look for a way from one to the other.
struct Quest {
  model::Interpreter& interpreter;
  const model::State& start;
  const std::vector<Conjunct>& goal;
  Pruning& pruning;
  model::Reach reach;
  uint64_t effort;
  uint64_t most_moves;
  const Deadline& deadline;
};

using Plan = std::vector<model::Action>;

// These throw Fault and Unsupported.

// Depth first, by moves that meet the first part of the goal that is not yet met: an exact cover, for a
// tiling.
std::optional<Plan> plan_part_by_part(const Quest& quest);
// Depth first, towards the goal, trying moves that commute in one order only.
std::optional<Plan> plan_depth_first(const Quest& quest);
// Backwards from the goal, where it and the moves' guards only say what values cells have.
std::optional<Plan> plan_backwards(const Quest& quest);

}  // namespace pagoda::search
