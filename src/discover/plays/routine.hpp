#pragma once

#include "discover/plays/maze.hpp"
#include "discover/tuples.hpp"

namespace pagoda::discover {

// A number in a routine. It grows by a stride with each round of a loop about it, and by a slope with each
// step of a parameter.
struct Progression {
  static constexpr int64_t unknown = INT64_MIN;

  int64_t constant = 0;
  Tuple strides = {};  // the innermost loop's first
  Tuple slopes = {};

  friend bool operator==(const Progression&, const Progression&) = default;
};

// A move with its arguments, or a loop with its number of rounds.
struct Stretch {
  size_t move = 0;
  std::vector<Progression> numbers;
  std::vector<Stretch> body = {};

  bool is_loop() const { return !body.empty(); }
  friend bool operator==(const Stretch&, const Stretch&) = default;
};
using Stretches = std::vector<Stretch>;

// None if an argument is not a small int, a bool or a member of an enum.
std::optional<Stretches> stretches_of(const Play& play);
// Short ways to write the play with its repeated blocks as loops, and its repeated loops too.
std::vector<Stretches> rolled_up(const model::Spec& spec, const Stretches& plain);

// A play for each instance whose parameters are a whole number of steps from those of the base.
struct Routine {
  Tuple base;
  Tuple steps;  // 0 for a parameter that keeps its value
  Stretches stretches;

  // Is told of each move, and of each loop before every round and after the last.
  struct Watcher {
    std::function<void(const model::Action&, const model::State&)> on_move = {};
    std::function<void(const Stretch&, const Tuple& rounds, const model::State&, size_t moves)> on_round = {};
  };
  // Whether it leads from the maze's first start to the goal, in no more moves than the claim allows.
  bool solves(Maze& maze, const Watcher& watcher) const;
  // Finds the unknown numbers that make it solve these mazes. Those that they do not need stay unknown, and
  // count as 0.
  bool fit(const std::vector<Maze*>& mazes);

  friend bool operator==(const Routine&, const Routine&) = default;
};

Tuple parameters_of(Maze& maze);

}  // namespace pagoda::discover
