#pragma once

#include "route/ground/puzzle.hpp"

// Quantities that are at most 0 at the goal, and that no move lowers by much. Each is guessed, and then how
// fast it can fall is worked out over all operators, so any guess is sound.
namespace pagoda::route {

// A move that lowers a quantity does so by at most `fall`, and costs at least `cost`.
struct Pace {
  int64_t fall = 1;
  Cost cost = 1000;

  void note(int64_t its_fall, Cost its_cost);
  Cost cost_to_spend(int64_t quantity) const;
};

// A sum of weights on facts: how far all tokens are from places that the goal allows them, how many cells are
// not as the goal wants them, or how many do not hold some value.
struct Potential {
  Weights weights;
  int64_t at_goal = 0;  // the most that a goal state weighs
  Pace pace = {};

  Cost of_weight(int64_t weight) const { return pace.cost_to_spend(weight - at_goal); }
  Cost of(const Value* state, const Variables& variables) const;
};

// The neighbours in a row or a ring that are neighbours in no goal state, where moves reorder the cells.
struct Breaks {
  static constexpr size_t most_labels = 128;
  struct Link {
    uint32_t one;
    uint32_t other;  // the same for an end of the row
    friend auto operator<=>(const Link&, const Link&) = default;
  };
  std::vector<Link> links;
  std::vector<Value> labels;         // of each fact: its number, without a sign
  std::vector<Value> is_break = {};  // for each pair of labels
  Pace pace = {};

  Cost of(const Value* state, const Variables& variables) const;
};

// These give the guess that says most of the samples.
std::optional<Potential> find_potential(const Puzzle& puzzle, const native::Cells& cells,
                                        const std::vector<State>& samples);
std::optional<Breaks> find_breaks(const Puzzle& puzzle, const native::Cells& cells,
                                  const std::vector<State>& samples);

}  // namespace pagoda::route
