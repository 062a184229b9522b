#pragma once

#include "prune/solver.hpp"

namespace pagoda::search {

// Moves, plays and strategies, read off a game that is solved by pruned search.
class PrunedGame {
 public:
  using Goal = prune::Solver::Goal;

  // Windows play no part. Every state that it is given must be one that play can reach from `starts`.
  PrunedGame(const model::InstancePtr& instance, std::vector<model::State> starts,
             const native::Options& options, const Deadline& deadline);

  prune::Solver& solver() { return solver_; }
  // All of them. Throws Unsupported if they are infinitely many, or one faults.
  std::vector<evidence::Step> moves_from(const model::State& state);

  // These three are for a state where `side` gets its way: it forces the goal if that is its own, and else
  // keeps the other player from it.

  // Of the moves that keep it so, one that is quick to show.
  evidence::Step good_move(const Goal& goal, size_t side, const model::State& state,
                           const std::vector<evidence::Step>& moves);
  // Goes on from the end of the play, until the game ends, the goal's moves run out or a position comes
  // again.
  void play_out(Goal goal, size_t side, evidence::Trace& trace, size_t memory_bytes);
  // None if it takes too many replies, or too much work.
  std::optional<evidence::Counterplay> strategy(const Goal& goal, size_t side, const model::State& state,
                                                size_t most_replies, Work most_work);

 private:
  model::Interpreter interpreter_;
  prune::Solver solver_;
};

}  // namespace pagoda::search
