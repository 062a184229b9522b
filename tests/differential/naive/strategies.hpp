#pragma once

#include "differential/naive/world.hpp"

namespace pagoda::naive {

// Reads a strategy as docs/strategies.md describes it.
class Adviser {
 public:
  Adviser(const Program& program, const Instance& instance, const Declaration& strategy, int64_t steps);

  using Edges = std::vector<const World::Edge*>;
  // Those of the legal moves that the first rule to apply allows; none if the strategy has lost there.
  // `memory` has a value for each of its variables, or is empty while they are as they started.
  Edges allowed(const State& state, const Action* last, const Edges& legal, Values& memory);

 private:
  void start_memory();

  const Declaration& strategy_;
  Program program_;  // the strategy's variables follow the game's
  Instance instance_;
  Evaluator evaluator_;
  Values first_memory_;
  bool starts_with_a_fault_ = false;
};

}  // namespace pagoda::naive
