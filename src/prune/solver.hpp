#pragma once

#include <cmath>
#include <memory>

#include "native/options.hpp"
#include "support/deadline.hpp"

namespace pagoda::prune {

// Answers questions about the positions of a two-player game by searching on from them, and keeps what it
// learns for later ones. It speaks of play that meets no fault, and endless play is a draw that pays 0.
// All here throws Unsupported where it cannot tell, and OutOfTime or OutOfMemory at a limit. Its answers and
// the work that it spends do not depend on the number of threads.
class Solver {
 public:
  // Every state that it is asked about must be one that play can reach from `starts`.
  Solver(const model::InstancePtr& instance, std::vector<model::State> starts, const native::Options& options,
         const Deadline& deadline);
  ~Solver();

  // What a player sets out to force.
  struct Goal {
    size_t player = 0;
    std::optional<uint64_t> within = {};  // a win in so many of its own moves; otherwise any win
    std::optional<int64_t> payoff = {};   // instead, a payoff that is as good as this for it
  };

  // Each gives none if it takes more than `most` work to tell.
  std::optional<bool> can_force(const Goal& goal, const model::State& state, Work most = HUGE_VAL);
  std::optional<model::Outcome> outcome(const model::State& state, Work most = HUGE_VAL);
  std::optional<int64_t> value(const model::State& state, Work most = HUGE_VAL);  // of the payoff
  // The fewest moves of its own in which a player who can win is sure to.
  std::optional<uint64_t> fastest_win(size_t player, const model::State& state, Work most = HUGE_VAL);

  evidence::SearchRate rate() const;

 private:
  class Engines;
  std::unique_ptr<Engines> engines_;
};

}  // namespace pagoda::prune
