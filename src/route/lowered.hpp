#pragma once

#include "native/code/packing.hpp"
#include "route/route.hpp"

namespace pagoda::route {

using Packed = std::vector<uint64_t>;  // one state, or several one after another

// A problem as circuits over packed states. The first probe is the goal; the others are the moves' costs.
struct Lowered {
  Lowered(const Problem& problem, const native::Options& options);

  const Problem problem;
  const native::Starts starts;
  native::Program program;
  const native::Packing packing;

  const native::Term& goal() const { return program.probe_terms[0]; }
  const native::Term* cost_of(size_t move) const;  // null where it is 1
  Packed packed(const model::State& state) const;
  std::vector<Packed> packed_starts() const;

  // By the interpreter.
  bool is_goal(const model::State& state);
  uint64_t cost(const model::State& state, const model::Action& action);
  // The play through these states, by the cheapest moves. Throws InternalError if there is none.
  Route route_through(const std::vector<Packed>& states, size_t memory_bytes);
};

}  // namespace pagoda::route
