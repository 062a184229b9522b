#pragma once

#include "prune/ground/spots.hpp"

namespace pagoda::prune {

// End rules by which a player wins on holding all the spots of a line.
struct Lines {
  explicit Lines(const Spots& spots);  // throws Unsupported for any other end rules

  std::array<std::vector<Word>, 2> of;  // each player's, ascending
  bool is_full_drawn = false;           // by a rule; otherwise a full board is a matter of being stuck
};

}  // namespace pagoda::prune
