#pragma once

#include <functional>
#include <optional>

#include "model/evaluator.hpp"

namespace pagoda::model {

// A fault while a start was made. The state has the values that were chosen so far.
class StartFault : public Fault {
 public:
  StartFault(const Fault& fault, State state) : Fault(fault), state_(std::move(state)) {}
  const State& state() const { return state_; }

 private:
  State state_;
};

// A fault while a move was tried. The arguments are those chosen so far, if a later one's domain faulted.
class MoveFault : public Fault {
 public:
  MoveFault(const Fault& fault, Action action) : Fault(fault), action_(std::move(action)) {}
  const Action& action() const { return action_; }

 private:
  Action action_;
};

// Whether an enumeration met everything that the rules allow.
enum class Coverage {
  all,
  partial,  // a window, or a sample of an infinite domain, left something out
  stopped,  // the visitor returned false
};

// How far an enumeration goes in a domain that has a window, or is infinite.
struct Reach {
  // Each window of ints grows by this many values on either side, within its domain. An infinite
  // domain with no window gives a few values near 0, and this many more on either side.
  int64_t widening = 0;
  bool ignore_finite_windows = false;  // a finite domain is covered whole
};

struct StrategyChoice {
  enum class Kind { no_rule, any, named };
  Kind kind = Kind::no_rule;
  size_t rule = 0;
  Action action;  // if named; it need not be legal
};

// The reference interpreter: the definition of what a spec's rules mean.
class Interpreter : public Evaluator {
 public:
  using Evaluator::Evaluator;

  // The starts within the windows, in a fixed order. `wanted`, if given, is a further condition on them,
  // whose conjuncts such as `n == 1000` choose values even outside the windows.
  Coverage for_each_start(const std::function<bool(const State&)>& visit, const Reach& reach = {},
                          const ExprPtr& wanted = nullptr);
  bool is_start(const State& state);

  // The legal moves whose arguments are within their windows, in the order of the spec and ascending
  // arguments; none in a finished game. The next state's turn has changed, in an impartial game too.
  // Throws MoveFault, or Fault from a `win` or `draw` rule.
  Coverage for_each_move(const State& state, const std::function<bool(const Action&, State&&)>& visit,
                         const Reach& reach = {});
  // None if the move is illegal. Windows play no part.
  std::optional<State> play(const State& state, const Action& action);
  Action action_of(const MoveCall& call, const Moment& moment);

  // By a `win` or `draw` rule, for the player to move.
  std::optional<Outcome> declared_outcome(const State& state);
  // What having no move means here.
  Outcome stuck_outcome(const State& state);
  // No move is legal, within the windows or outside them. True in a finished game.
  bool is_stuck(const State& state) override;

  // `last` is the opponent's move into this state, or null at the start of the game. A strategy that may have
  // memory needs a Follower.
  StrategyChoice choose(const Strategy& strategy, const Moment& moment, const Action* last);
  // Runs statements that have no `require`.
  void perform(const Block& block, State& state);
  // Gives a finite variable its starting values, which must fit its domain.
  void initialise(State& state, size_t variable);

  // False for a state that is cut off: a value, or a changed cell, is outside its window.
  bool within_windows(const State& state, const Reach& reach = {});
  // What an enumeration covers of a domain; `whole` says whether that is all of it.
  struct Sample {
    Extent extent;
    bool whole = true;
  };
  Sample sample(const Domain& domain, const Moment& moment, const Reach& reach = {});

  // Stores with no check of the domain, keeping the state canonical. The subscripts are within the array.
  void write(State& state, size_t variable, const Values& subscripts, Value value);
  // A state of the right shape, for filling with `write`.
  State blank_state() const;
};

// windows.cpp

// A few values of a range, from its finite end if it has one; or of the reals.
Extent values_near_zero(const Extent& values, int64_t widening);

bool is_cell_in_window(const Instance& instance, size_t variable, const Values& subscripts,
                       const Reach& reach);

}  // namespace pagoda::model
