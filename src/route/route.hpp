#pragma once

#include <optional>

#include "native/options.hpp"
#include "support/deadline.hpp"

// Plays to a goal in one instance, found without its state graph. The spec must have no windows.
// All here throws Unsupported to decline, and else OutOfTime or std::bad_alloc.
namespace pagoda::route {

struct Problem {
  native::Game game;
  model::ExprPtr goal;
  bool wanted = true;       // what the goal's expression is to be
  bool with_costs = false;  // otherwise each move costs 1
};

struct Route {
  evidence::Trace play;  // the interpreter has made each move
  uint64_t cost = 0;
};

// A play of the least cost, from any start. None means that no play costs `most` or less. Either way, neither
// the rules nor the goal fault in any reachable state.
std::optional<Route> shortest_route(const Problem& problem, std::optional<uint64_t> most,
                                    const native::Options& options, const Deadline& deadline);

// Some play to the goal, for replay to judge. None says nothing.
std::optional<evidence::Trace> any_route(const Problem& problem, const native::Options& options,
                                         const Deadline& deadline);

// Whether a state is a few words of small numbers. If not, a play is more likely built than found.
bool has_compact_states(const native::Game& game, const Deadline& deadline);

// Returns only if the invariants of the rules show that they never fault. It gives a rough count of the
// states.
double survey_rules(const native::Game& game, const native::Options& options, const Deadline& deadline);

}  // namespace pagoda::route
