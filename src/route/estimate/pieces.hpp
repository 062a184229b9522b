#pragma once

#include "route/ground/puzzle.hpp"

namespace pagoda::route {

// What a pattern may keep track of: a variable, or else where the tokens of a count are.
struct Piece {
  uint32_t variable = 0;
  const Count* count = nullptr;
  bool is_aimed = false;    // the goal says something of it
  bool is_settled = false;  // each case of the goal says all of it
  bool pays = false;

  bool operator==(const Piece&) const = default;
};

using Pattern = std::vector<Piece>;

// One way to see a puzzle as pieces. No fact belongs to two of them.
//
// The cost of a move goes to the piece whose fact the operator's payer holds before it. That is one piece at
// most, so the costs that patterns with no common piece count may be added.
struct Pieces {
  Pieces(const Puzzle& puzzle, bool with_tokens);

  Pattern all;
  std::vector<uint32_t> payers;  // a variable for each operator
  bool has_tokens = false;
};

double states_of(const Pattern& pattern, const Variables& variables);  // roughly

}  // namespace pagoda::route
