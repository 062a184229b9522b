#pragma once

#include <random>
#include <span>

#include "native/code/kernel.hpp"
#include "native/store/memory.hpp"
#include "prune/ground/spots.hpp"
#include "prune/rules.hpp"

namespace pagoda::prune {

// For a game of free placing in which more stones never hurt, and no full board is won by both players.
// A win comes with its *zone*: the empty spots that it needs, whatever the loser holds of the others. So only
// replies within the zone of each win so far have to be tried.
class Zones {
 public:
  // It asks whether `claimant` can force a win. Like `wins`, it throws Unsupported for any other game.
  Zones(Rules& rules, const Spots& spots, size_t claimant, native::Budget& budget, const Deadline& deadline);

  std::optional<bool> wins(const model::State& state, Work most);  // none if it takes more work
  uint64_t positions() const { return positions_; }

 private:
  using Stones = std::array<Word, 2>;
  struct Win {
    size_t winner = 0;
    Word zone = 0;
  };
  struct Entry {
    Word stones = 0;  // of the winner
    Word zone = 0;
    uint32_t sides = 0;  // 1, plus 1 for the winner and 2 for the mover; 0 if it is empty
    uint32_t effort = 0;
  };
  struct TooMuchWork : std::exception {};

  void fill(Word first);  // makes `full_` the board where the first player has these spots
  size_t winner_by(uint64_t marks) const;
  size_t winner_of_full(size_t player, Word own);
  size_t winner_by_interpreter(Word first);
  std::array<int, 64> merits(size_t mover, const Stones& stones, Word empty);
  Win solve(size_t mover, const Stones& stones);
  Win try_moves(size_t mover, const Stones& stones);
  std::span<Entry> bucket(size_t winner, size_t mover, Word own) const;
  void remember(const Entry& entry);
  void grow();

  Rules& rules_;
  const Spots& spots_;
  size_t claimant_;
  native::Budget& budget_;
  std::optional<native::Kernel> kernel_;
  std::array<uint64_t, 2> win_marks_ = {};
  Words all_second_;  // the packed state in which the second player has every spot
  Words changes_;     // to it, where the first has a spot instead
  Words full_;
  native::Pages table_;
  bool can_grow_ = true;
  std::mt19937_64 random_;
  uint64_t positions_ = 0;
  uint64_t trials_ = 0;  // full boards judged since work was last spent
  Work last_work_ = 0;
};

}  // namespace pagoda::prune
