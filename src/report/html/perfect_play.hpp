#pragma once

#include "search/games/payoffs.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::report::html {

// A small game, solved by the interpreter from some positions on, as far as the deadline allows.
class PerfectPlay {
 public:
  enum class Aim { win, payoff };
  PerfectPlay(const model::InstancePtr& instance, std::vector<model::State> roots, Aim aim,
              const Deadline& deadline);
  PerfectPlay(const PerfectPlay&) = delete;
  PerfectPlay& operator=(const PerfectPlay&) = delete;

  // None where it is not settled. `best_moves` has the quickest win, or the slowest loss, first.
  std::optional<evidence::SolvedPosition> at(const model::State& state) const;

 private:
  search::StateGraph graph_;
  search::SolvedGame solved_;
  std::optional<search::ValuedGame> valued_;
};

}  // namespace pagoda::report::html
