#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "native/options.hpp"

namespace pagoda::native {

// An instance's rules as compiled code over packed states, for callers that keep their own graph.
// A packed state is `words()` words, and equal states are equal words. Threads may share a Stepper.
// Any call throws Unsupported if a value outgrows its place or a machine integer.
class Stepper {
 public:
  // `expressions` are bools, ints or enums, and may have primes.
  Stepper(const Game& game, const std::vector<model::ExprPtr>& expressions, const Options& options,
          const Deadline& deadline);
  ~Stepper();

  size_t words() const;
  // The starts, one after another, each once, in ascending order of their words.
  const std::vector<uint64_t>& starts() const;
  bool all_starts() const;  // no window left one out

  // For reachable states. Where `turn` is no part of a state, it is dropped, and comes back as 0.
  void pack(const model::State& state, uint64_t* packed) const;
  model::State unpack(const uint64_t* packed) const;
  bool within_windows(const uint64_t* packed) const;

  struct Expansion {
    size_t moves = 0;
    bool faults = false;    // the interpreter throws Fault here, and nothing else is meant
    bool all_moves = true;  // no window on an argument left a move out
    // If there is no move: by a `win`, `draw` or `stuck` rule. Only a two-player game has one.
    std::optional<model::Outcome> outcome;
  };
  // Puts the next states at the front of `successors`, which it grows as needed, in the order of
  // Interpreter::for_each_move. The state is within the windows.
  Expansion expand(const uint64_t* packed, std::vector<uint64_t>& successors) const;

  // None if it faults. `next` may be null if the expression has no primes.
  std::optional<int64_t> evaluate(size_t expression, const uint64_t* now, const uint64_t* next) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace pagoda::native
