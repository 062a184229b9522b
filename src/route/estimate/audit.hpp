#pragma once

#include "route/estimate/estimate.hpp"

// An estimate that is too high hides the shortest play, and no replay would show that. So each is tested
// against the operators. A failure is an InternalError.
namespace pagoda::route {

// A seeded sample of moves, along random plays from the starts and back from the goal, and from anywhere.
class Audit {
 public:
  Audit(const Puzzle& puzzle, bool is_thorough);

  // It must be 0 at a goal, and fall by no more than a move costs. Every kind of bound here is so.
  void check(const Estimate& estimate) const;

 private:
  struct Sample {
    State state;
    std::vector<size_t> moves;
    bool is_goal = false;
  };

  void add(const State& state, std::vector<size_t> moves);

  const Puzzle& puzzle_;
  std::vector<Sample> samples_;
};

// At each state of a play to the goal, the estimate must be at most the cost that is left.
void audit_play(const Puzzle& puzzle, const Estimate& estimate, const std::vector<Packed>& path);

}  // namespace pagoda::route
