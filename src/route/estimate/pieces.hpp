#pragma once

#include "route/ground/puzzle.hpp"

namespace pagoda::route {

// What a pattern may keep track of: a variable, or else where the tokens of a count are.
struct Piece {
  uint32_t variable = 0;
  const Count* count = nullptr;
  bool is_aimed = false;    // the goal says something of it
  bool is_settled = false;  // each case of the goal says all of it
  bool pays = false;        // its pattern is charged for the moves that go to it

  bool operator==(const Piece&) const = default;
};

using Pattern = std::vector<Piece>;

// One way to see a puzzle as pieces. No fact belongs to two of them.
//
// The cost of a move goes to the piece whose fact the operator's payer holds before it. That is one piece at
// most, so the costs of patterns may be added if each piece pays in only one of them.
struct Pieces {
  Pieces(const Puzzle& puzzle, bool with_tokens);

  Pattern all;
  std::vector<uint32_t> payers;  // a variable for each operator
  bool has_tokens = false;
  std::optional<size_t> hub;             // a piece that most moves displace, such as a gap or a walker
  std::vector<std::set<size_t>> nearby;  // for each piece, those that are in its way at the goal

  // The paying pieces in compact groups, each with at most so many states or a single piece. The hub is in
  // the first, and pays only there.
  std::vector<Pattern> grouped(double most_states, const Variables& variables) const;
  // Gives the other groups the hub too, at no charge.
  std::vector<Pattern> with_hubs(std::vector<Pattern> groups) const;

 private:
  void choose_payers(const Puzzle& puzzle, const std::vector<size_t>& owners);
  void link(const Puzzle& puzzle, const std::vector<size_t>& owners);
};

double states_of(const Pattern& pattern, const Variables& variables);  // roughly

}  // namespace pagoda::route
