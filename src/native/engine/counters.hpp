#pragma once

#include "native/store/bitmap_set.hpp"

namespace pagoda::native {

// Rules that only compare counters with constants and add constants to them, as those of a Petri net do. Each
// adds a constant to a state's word and to its number in the index, and away from the counters' bounds all
// are legal. So a move is one test of a bit, and needs no compiler.
class Counters {
 public:
  // None for other rules, or where most states are near a bound. The index must not rank.
  static std::optional<Counters> of(Program& program, const Packing& packing, const Index& index);

  // Adds the next states to `visited`, and those that are new to `fresh`. Returns how many moves there were.
  // The states whose moves may set a mark or leave the windows it only appends to `awkward`.
  uint64_t advance(const uint64_t* states, size_t count, BitmapSet& visited, Appender& fresh,
                   std::vector<uint64_t>& awkward);
  std::optional<std::vector<uint64_t>> successors(uint64_t state) const;  // none for an awkward state
  bool has_played(size_t move) const;

  // It holds the states whose bits under each mask, less `low`, are at most `span`.
  struct Bound {
    uint64_t mask = 0;
    uint64_t low = 0;
    uint64_t span = 0;
  };
  using Box = std::vector<Bound>;
  struct Shift {
    size_t move = 0;
    Box tried;  // outside this it is illegal, and sets no mark
    Box safe;
    Box legal;
    uint64_t added = 0;  // to the state
    uint64_t step = 0;   // to its number
    bool played = false;
  };

 private:
  bool is_awkward(uint64_t state) const;
  uint64_t advance_some(const uint64_t* states, size_t count, BitmapSet& visited, Appender& fresh,
                        std::vector<uint64_t>& awkward);

  std::vector<Shift> shifts_;
  Box interior_;  // where all are safe and legal
};

}  // namespace pagoda::native
