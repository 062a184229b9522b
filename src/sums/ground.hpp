#pragma once

#include "model/instance.hpp"

// The moves on a finite board, written out one by one as what each does to each cell.
namespace pagoda::sums {

inline constexpr size_t kMostCellValues = 64;

// For each value of a cell, by its place in the cell's domain, the value after the move.
using Effect = std::vector<int8_t>;
inline constexpr int8_t kForbidden = -1;  // the move is not legal with that value

struct GroundMove {
  size_t player = 0;
  std::map<size_t, Effect> effects;  // by cell of the board
  bool faults = false;               // wherever it is not forbidden
  friend auto operator<=>(const GroundMove&, const GroundMove&) = default;
};

struct GroundRules {
  struct Cell {
    size_t variable = 0;
    size_t position = 0;  // in State::cells
    model::Extent values;
  };
  std::vector<Cell> cells;
  std::vector<GroundMove> moves;  // in an impartial game, only the first player's

  std::vector<uint8_t> values_in(const model::State& state) const;
  std::string name_of(const model::Instance& instance, size_t cell) const;
};

// The instance's moves use only these variables. None if a cell has many values, or the moves are too many.
std::optional<GroundRules> ground(const model::InstancePtr& game, const std::vector<size_t>& variables);

// Compares the moves with the interpreter's along some plays. Throws InternalError if they differ.
void cross_check(const GroundRules& rules, const model::InstancePtr& game, const model::State& start);

}  // namespace pagoda::sums
