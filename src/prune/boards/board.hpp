#pragma once

#include <optional>
#include <vector>

#include "model/instance.hpp"
#include "model/spec.hpp"
#include "support/work.hpp"

namespace pagoda::prune {

using Word = uint64_t;
using Words = std::vector<Word>;

// What a position is worth to the player to move. Without a payoff, 1 is a win and -1 a loss.
using Score = int32_t;
inline constexpr Score infinite = Score{1} << 30;

struct Bounds {
  Score low = -infinite;
  Score high = infinite;
};

struct Move {
  static constexpr size_t names = 1024;

  int32_t rank = 0;   // the highest is tried first
  uint16_t name = 0;  // the same for the like move in other positions
  bool passes = true;
  Score gain = 0;   // to the mover, on top of the next position's score
  uint32_t at = 0;  // where that position's key is, which the position follows
  Word hash = 0;    // of the key

  // For the mover, given the next position's score.
  Score score(Score next) const {
    return (passes ? -next : next) + (next == infinite || next == -infinite ? 0 : gain);
  }
  Bounds bounds(Bounds next) const {
    return {score(passes ? next.high : next.low), score(passes ? next.low : next.high)};
  }
  // The score at which the next position's test decides whether the mover gets `wanted`.
  Score wanted_next(Score wanted) const { return passes ? gain - wanted + 1 : wanted - gain; }
};

// The moves of all the positions on a line of play.
struct MoveStack {
  std::vector<Move> moves;
  Words words;
  uint32_t used = 0;    // words
  uint64_t played = 0;  // moves that the board has looked at, as a measure of work

  // Returns room for the next position's key, followed by room for the position.
  Word* add(Move move, size_t key_words, size_t position_words) {
    move.at = used;
    moves.push_back(move);
    used += static_cast<uint32_t>(key_words + position_words);
    if (used > words.size()) words.resize(2 * size_t{used});
    return &words[move.at];
  }
};

// A game's rules in the form that alpha-beta search plays them. Positions with equal keys have equal scores.
class Board {
 public:
  struct Shape {
    size_t key_bits = 0;
    size_t position_words = 0;
    size_t score_bits = 3;  // a table keeps scores that fit, and weaker bounds on the others
    Work price = 0;         // of looking at a move
    int32_t learning = 0;   // how much the search's own experience adds to a rank, in 16ths
    size_t most_workers = SIZE_MAX;
    size_t key_words() const { return (key_bits + 2 * score_bits + effort_bits + 63) / 64; }
  };
  static constexpr size_t effort_bits = 5;  // with the scores, these share the last word of a key

  virtual ~Board() = default;
  const Shape& shape() const { return shape_; }
  virtual std::string_view name() const = 0;

  // For a state that play can reach from the starts that the board was made for.
  virtual Words position_of(const model::State& state) const = 0;
  virtual void write_key(const Word* position, Word* key) const = 0;

  // What the player to move has gained for good. The position's score leaves it out.
  virtual Score banked(const Word* /*position*/) const { return 0; }

  // Pushes the moves that it cannot tell to reach `wanted` or not. Returns a score of at least `wanted` that
  // the mover is sure of, or else the most that any move left out can give. `position` may lie in the stack.
  // Several workers may call it at once.
  virtual Score expand(size_t worker, const Word* position, Score wanted, MoveStack& stack) = 0;

  // With nothing left out, for comparing with the interpreter.
  struct Outlook {
    std::vector<Words> next;
    std::optional<Score> end;
  };
  virtual Outlook outlook(const Words& position) = 0;

 protected:
  Shape shape_;
};

inline Score score_of(model::Outcome outcome) { return static_cast<Score>(outcome) - 1; }

}  // namespace pagoda::prune
