#pragma once

#include "prune/search/table.hpp"
#include "support/errors.hpp"

namespace pagoda::prune {

// A line of play is longer than the search follows, as it soon is where play can go round in a circle.
class TooDeep : public Unsupported {
 public:
  TooDeep() : Unsupported("play goes on too long for a pruned search") {}
};

// Which moves have proved good: on the whole, and in reply to each move.
class Experience {
 public:
  int32_t merit(uint16_t last, uint16_t move) const { return alone_[move] + replies_[pair(last, move)]; }
  void learn(uint16_t last, uint16_t move, int32_t bonus);

 private:
  static constexpr size_t pairs = size_t{1} << 14;
  static size_t pair(uint16_t last, uint16_t move) { return (size_t{last} * 131 + move) % pairs; }

  std::vector<int16_t> alone_ = std::vector<int16_t>(Move::names);
  std::vector<int16_t> replies_ = std::vector<int16_t>(pairs);
};

// Tests whether the player to move can get a score, depth first, and can stop and go on at any position. The
// result is a lower bound if it is at least that score, and else an upper bound. It rests on nothing but the
// bounds of the moves, never on the line that led to a position, so it may be stored and reused.
class Strand {
 public:
  // A move that another strand searches.
  struct Loan {
    size_t depth = 0;
    uint64_t frame = 0;
    Move move;
  };
  struct Tables {
    Table& shared;
    Table* own;  // if there is one, it takes all that is stored
  };

  // `next` is the key and the position that the move leads to.
  Strand(Board& board, Move move, const Word* next, Score wanted, size_t ply, Experience experience);

  // Until it ends, or waits for its loans, or has looked at this many moves.
  void run(size_t worker, const Tables& tables, uint64_t moves);

  std::optional<Score> result() const { return result_; }
  bool can_run() const;
  const Experience& experience() const { return experience_; }
  struct Tally {
    uint64_t positions = 0;
    uint64_t moves = 0;
  };
  Tally take_tally();

  // The first position on its line where all moves will likely have to be searched, and one is left.
  std::optional<size_t> spare_depth() const;
  size_t ply() const { return ply_; }
  std::pair<Loan, Strand> lend(size_t depth);
  bool awaits(const Loan& loan) const;
  void repay(const Loan& loan, Score score);

 private:
  struct Frame {
    Move entry;
    Score wanted = 0;
    Score best = -infinite;
    uint32_t first = 0;  // of its moves
    uint32_t next = 0;
    uint32_t end = 0;
    uint32_t failed = 0;
    uint32_t lent = 0;
    uint32_t words = 0;   // in use, with its moves'
    uint64_t number = 0;  // of the positions expanded before it
  };

  Bounds known(const Move& move, const Tables& tables) const;
  void enter(size_t worker, const Move& move, Score wanted, const Tables& tables);
  void sift(Frame& frame, const Tables& tables);
  void leave(const Tables& tables);
  void take(Frame& frame, const Move& move, Score next, uint64_t effort);

  Board* board_;
  size_t key_words_;
  Move root_;
  Score wanted_;
  size_t ply_;  // of its root, below that of the whole search
  Experience experience_;
  MoveStack stack_;
  std::vector<Frame> frames_;
  uint64_t positions_ = 0;
  uint64_t told_positions_ = 0;
  std::optional<Score> result_;
};

}  // namespace pagoda::prune
