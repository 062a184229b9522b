#pragma once

#include <memory>

#include "native/store/memory.hpp"
#include "prune/boards/board.hpp"
#include "prune/rules.hpp"

namespace pagoda::prune {

// What a score measures.
struct Aim {
  enum class Kind {
    outcome,
    payoff,  // it is the rules' one probe
    speed,   // for `winner`, minus the moves that it needs to win, or minus infinity; `turn` must be tracked
  };
  Kind kind = Kind::outcome;
  size_t winner = 0;

  // Of an end of play, given the outcome's score for the player to move, or the payoff.
  Score score(int64_t result, size_t mover) const;
  friend auto operator<=>(const Aim&, const Aim&) = default;
};

// A value or a bag has outgrown the room that was guessed for it.
struct Outgrown : std::exception {
  explicit Outgrown(const native::Guess& better) : guess(better) {}
  native::Guess guess;
};

// Any rules that compile, played by generated code. Its `expand` throws Outgrown, or Unsupported where the
// rules fault or a window hides a move.
std::unique_ptr<Board> compiled_board(std::unique_ptr<Rules> rules, const native::Guess& guess, Aim aim,
                                      const native::Options& options, native::Budget& budget,
                                      const Deadline& deadline);

}  // namespace pagoda::prune
