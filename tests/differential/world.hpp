#pragma once

#include <memory>
#include <optional>

#include "differential/grammar.hpp"
#include "evidence/trace.hpp"
#include "model/interpreter.hpp"

namespace pagoda::differential {

// The first states of one instance, found with the interpreter alone and with no regard to windows on states.
struct World {
  struct Edge {
    model::Action action;
    size_t target = 0;
  };
  struct Position {
    model::State state;  // with the true turn
    std::vector<Edge> edges;
    bool open = true;  // some move may be missing
    bool leads_to_open = true;
    model::Outcome outcome = model::Outcome::loss;  // if it has no move
  };

  model::Values parameters;
  std::unique_ptr<model::Interpreter> interpreter;  // null if the instance faults or is too large
  std::vector<Position> positions;                  // breadth first, so the starts come first
  size_t starts = 0;
  bool all_starts = false;
  bool faults = false;

  bool complete() const;
  std::vector<size_t> reachable_from(const std::vector<size_t>& sources) const;
};

struct Effort {
  int64_t widening = 0;  // of the windows on parameters, starts and arguments
  size_t positions = 0;
  size_t instances = 0;
};

// None if the parameters are not those of an instance.
std::optional<World> explore_world(const model::SpecPtr& spec, const model::Values& parameters,
                                   const Effort& effort, const Deadline& deadline);

struct Universe {
  std::vector<World> worlds;
  bool all_instances = true;
};
Universe explore_universe(const model::SpecPtr& spec, const Effort& effort, const Deadline& deadline);

// A play of a few moves, in a world that does not fault.
std::optional<evidence::Trace> random_play(const Universe& universe, Random& random);

}  // namespace pagoda::differential
