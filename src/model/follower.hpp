#pragma once

#include <exception>

#include "model/interpreter.hpp"

// Strategies that have variables of their own.
namespace pagoda::model {

// Whether the claim names such a strategy, so that its hints may read those variables.
bool remembers(const Spec& spec, const Claim& claim);
// Its `by`, for another claim to use: none if that may read the memory.
std::vector<ExprPtr> lent_measure(const Spec& spec, const Claim& claim);
// The spec in which the rules of the claim's strategy, and its hints, can be read: the memory is further
// state, which the game neither reads nor changes.
SpecPtr with_memory(const SpecPtr& spec, const Claim& claim);

using Memory = Values;  // its cells, laid out as those of a state are

// Plays by a strategy. The caller keeps the memory of each play.
class Follower {
 public:
  Follower(Interpreter& game, const Strategy& strategy);

  const Memory& first_memory() const { return first_; }
  // Also makes the stores of the rule that applies. Throws Fault if that rule or a starting value faults.
  StrategyChoice choose(const Moment& moment, const Action* last, Memory& memory);

  // For what reads the memory too. It takes states that are `joined` with one.
  Interpreter& reader();
  static State joined(State state, const Memory& memory);

 private:
  Memory starting_values();

  Interpreter& game_;
  const Strategy& strategy_;
  std::optional<Interpreter> own_;  // of the spec with the memory, if there is any
  Memory first_;
  std::exception_ptr faulty_start_;
};

}  // namespace pagoda::model
