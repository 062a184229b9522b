#pragma once

#include <list>
#include <memory>

#include "native/engine/workers.hpp"
#include "native/options.hpp"
#include "prune/search/strand.hpp"

namespace pagoda::prune {

// Alpha-beta search with a window of no width, on several strands at once. They run in rounds of fixed work.
// Within a round each reads the shared table and writes its own, and all else happens between rounds. So
// every position is searched just as on one thread.
class AlphaBeta {
 public:
  AlphaBeta(std::unique_ptr<Board> board, const native::Options& options, native::Budget& budget);

  const Board& board() const { return *board_; }
  // A score of at least `wanted` that the player to move is sure of, or else less, and no less than the true
  // score. None if it takes more than `most` work. Throws TooDeep, and as `spend` and the board do.
  std::optional<Score> test(const model::State& state, Score wanted, Work most);
  uint64_t positions() const { return positions_; }

 private:
  struct Task {
    Strand strand;
    Task* lender = nullptr;
    Strand::Loan loan = {};
    bool is_done = false;
  };

  size_t lanes() const;
  std::vector<Strand*> fill_lanes(std::list<Task>& tasks) const;
  Work play_round(const std::vector<Strand*>& strands);
  static void settle(std::list<Task>& tasks);
  void grow();

  std::unique_ptr<Board> board_;
  native::Options options_;
  native::Budget& budget_;
  native::Workers workers_;
  Table table_;
  std::vector<Table> own_tables_;
  Experience experience_;
  uint64_t positions_ = 0;
  Work worked_ = 0;
  bool can_grow_ = true;
};

}  // namespace pagoda::prune
