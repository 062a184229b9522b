#pragma once

#include "route/ground/puzzle.hpp"

namespace pagoda::route {

// The moves worth trying after each move. Of all cheapest plays, the first by length and then by its
// operators is never left out, since each pair that is dropped could give way to something earlier in that
// order.
class Sequels {
 public:
  struct Sequel {
    uint32_t move = 0;
    Cost cost = 0;
    Test first = {0, ~Values{0}};
    std::vector<Test> others = {};  // with `first`, the tests that may yet fail
  };

  explicit Sequels(const Puzzle& puzzle);
  static bool suits(const Puzzle& puzzle);
  // Its moves are always legal, and so may well commute. Few orders are then left to try.
  static bool is_unguarded(const Puzzle& puzzle);

  size_t none() const { return puzzle_.operators.size(); }  // stands for the move before the first
  const std::vector<Sequel>& after(size_t move) {
    if (!lists_[move]) lists_[move] = list(move);
    return *lists_[move];
  }

 private:
  std::vector<Sequel> list(size_t move) const;
  void test_what_is_final();
  bool is_needless(size_t first, size_t second) const;

  const Puzzle& puzzle_;
  std::vector<std::optional<std::vector<Sequel>>> lists_;
};

}  // namespace pagoda::route
