#pragma once

#include "route/estimate/estimate.hpp"

namespace pagoda::route {

// Two guesses at how far a state is from the goal. Both are 0 just at the goal.
using Remoteness = std::array<uint32_t, 2>;

// The moves between packed states, for a search that may miss things. It spends the work that they take.
class Terrain {
 public:
  virtual ~Terrain() = default;

  virtual void expand(const uint64_t* state, Packed& next) = 0;  // replaces `next`
  virtual size_t count_moves(const uint64_t* state) = 0;
  virtual std::optional<Remoteness> remoteness(const uint64_t* state) = 0;  // none for a dead end
};

// By operators and their estimate.
std::unique_ptr<Terrain> grounded_terrain(const Puzzle& puzzle, const Estimate& estimate);
// Slower, but it sees more dead ends, and how many moves each part of the goal needs at least.
std::unique_ptr<Terrain> relaxed_terrain(const Puzzle& puzzle, const Estimate& estimate);
// By generated code, and how much of the goal is unmet.
std::unique_ptr<Terrain> compiled_terrain(Lowered& lowered, const Deadline& deadline);

}  // namespace pagoda::route
