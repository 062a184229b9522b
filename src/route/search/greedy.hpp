#pragma once

#include "route/search/terrain.hpp"

namespace pagoda::route {

// One way to look for a play of any length.
struct Tactic {
  enum class Ties { fewest_moves, most_moves, by_chance };
  bool is_beam = false;  // it keeps the best few states of each depth; otherwise it takes the best of all
  size_t guess = 0;      // which remoteness it goes by
  Ties ties = Ties::by_chance;
};

struct Roam {
  std::vector<Packed> path = {};  // to the goal, if one was found
  bool saw_all = false;
};

// `seed` varies the chances. Throws OutOfMemory.
Roam roam(Terrain& terrain, const std::vector<Packed>& starts, const Tactic& tactic, Work work, unsigned seed,
          native::Budget& budget);
// Takes each move that skips some of the path.
std::vector<Packed> shortened(Terrain& terrain, const std::vector<Packed>& path);

}  // namespace pagoda::route
