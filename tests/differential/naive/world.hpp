#pragma once

#include "differential/naive/evaluator.hpp"

namespace pagoda::naive {

// The first states of one instance, found with no regard to windows.
struct World {
  struct Edge {
    Action action;
    size_t target = 0;
  };
  struct Position {
    State state;  // with the true turn
    std::vector<Edge> edges;
    bool open = true;  // some move may be missing
    bool leads_to_open = true;
    Outcome outcome = Outcome::loss;  // if it has no move
  };

  Instance instance;
  std::vector<Position> positions;  // breadth first, so the starts come first
  size_t starts = 0;
  bool all_starts = false;
  bool is_built = false;  // its assumptions, constants and the variables' domains have values
  std::string fault;      // the cause of one, if the rules fault
  std::string doubt;      // why something, if only a fault, may be missing

  bool faults() const { return !fault.empty(); }
  bool complete() const;
  std::vector<size_t> reachable_from(size_t source) const;
};

struct Effort {
  size_t positions = 0;
  size_t instances = 0;
  int64_t steps = 0;  // for each instance, and again for each claim in it
};

// None if the parameters are not those of an instance.
std::optional<World> explore_world(const Program& program, const Values& parameters, const Effort& effort);

struct Universe {
  std::vector<World> worlds;
  bool all_instances = true;
};
Universe explore_universe(const Program& program, const Effort& effort);

}  // namespace pagoda::naive
