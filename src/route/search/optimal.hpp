#pragma once

#include "route/estimate/estimate.hpp"

// Searches for a cheapest play, which stop when they have spent their work.
namespace pagoda::route {

inline constexpr Cost no_play = UINT32_MAX;

struct Attempt {
  Cost at_least = 0;              // no play costs less; `no_play` if none costs `most` or less
  std::vector<Packed> path = {};  // of a play that costs just that, if one was found
};

// Throws OutOfMemory.
Attempt a_star(const Puzzle& puzzle, const Estimate& estimate, Cost most, Work work, native::Budget& budget);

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

  size_t none() const { return puzzle_.operators.size(); }  // stands for the move before the first
  const std::vector<Sequel>& after(size_t move) {
    if (!lists_[move]) lists_[move] = list(move);
    return *lists_[move];
  }

 private:
  std::vector<Sequel> list(size_t move) const;
  bool is_needless(size_t first, size_t second) const;

  const Puzzle& puzzle_;
  std::vector<std::optional<std::vector<Sequel>>> lists_;
};

// It is known that no play costs less than `least`. Throws Unsupported if plays get too long for it.
Attempt ida_star(const Puzzle& puzzle, const Estimate& estimate, Sequels& sequels, Cost least, Cost most,
                 Work work);

}  // namespace pagoda::route
