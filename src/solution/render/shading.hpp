#pragma once

#include <set>

#include "solution/document.hpp"

namespace pagoda::solution {

// For each square, from 0 for white to a grey on which text can still be read. Larger numbers are darker.
inline std::vector<double> shades_of(const Board& board) {
  constexpr double darkest = 0.45;
  std::set<double> numbers;
  for (const report::Square& square : board.grid.squares) {
    if (square.number && board.is_shaded) numbers.insert(*square.number);
  }
  return mapped(board.grid.squares, [&](const report::Square& square) {
    if (!square.number || numbers.size() < 2) return 0.0;
    return darkest * static_cast<double>(std::distance(numbers.begin(), numbers.find(*square.number))) /
           static_cast<double>(numbers.size() - 1);
  });
}

}  // namespace pagoda::solution
