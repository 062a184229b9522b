#pragma once

#include <functional>
#include <stdexcept>

#include "model/interpreter.hpp"
#include "replay/replay.hpp"

namespace pagoda::replay {

// The evidence does not show what it is offered for.
class Rejection : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The rules fault where the evidence needs them. That says nothing of any claim but `well_formed`.
class FaultyRules : public Rejection {
 public:
  using Rejection::Rejection;
};

template <typename Work>
auto by_the_rules(const Work& work) {
  try {
    return work();
  } catch (const model::Fault& fault) {
    throw FaultyRules(std::string("the rules fault: ") + fault.what());
  }
}

// Accepts with what `examine` returns, unless it throws Rejection, Fault or Unsupported. OutOfTime passes on.
Judgement judge(const std::function<std::string()>& examine);

std::string describe_fault(const model::Fault& fault);
// The trace's instance, if the spec and the settings allow it. A Fault passes on.
model::InstancePtr allowed_instance(const evidence::Question& question, const model::Values& parameters);

// A trace that is a legal play from a start. The constructor throws Rejection if it is not.
class Playback {
 public:
  Playback(const evidence::Question& question, const evidence::Trace& trace, const Deadline& deadline);

  // Throws Rejection unless `for` and `from` admit the play. A Fault in either passes on.
  void require_in_scope();

  model::Interpreter& interpreter() { return interpreter_; }
  const model::Spec& spec() const { return interpreter_.spec(); }
  const model::Claim& claim() const { return claim_; }
  const evidence::Trace& trace() const { return trace_; }

  size_t moves() const { return trace_.steps.size() - 1; }
  const model::State& state(size_t step) const { return trace_.steps[step].state; }
  const model::State& last() const { return state(moves()); }
  const model::Action* action_into(size_t step) const;  // null for the start
  model::Moment at(size_t step) const { return {.now = &state(step), .start = &state(0)}; }
  model::Moment last_move() const;

  // For the player to move; none if play goes on.
  std::optional<model::Outcome> ending(const model::State& state);
  // Every legal move; throws Rejection if they cannot all be listed.
  std::vector<evidence::Step> all_moves(const model::State& state);

 private:
  void require_legal_moves();

  const model::Claim& claim_;
  const evidence::Trace& trace_;
  model::Interpreter interpreter_;
};

inline bool passes_turn(const model::State& before, const model::State& after) {
  return before.turn != after.turn;
}
// The winner of a finished game, or none for a draw.
std::optional<size_t> winner_of(model::Outcome outcome, size_t mover);

}  // namespace pagoda::replay
