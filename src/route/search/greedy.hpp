#pragma once

#include "route/search/terrain.hpp"

namespace pagoda::route {

// One way to look for a play of any length.
struct Tactic {
  enum class Order {
    beam,  // the best few states of each depth
    best_first,
    depth_first,
  };
  enum class Ties { fewest_moves, most_moves, by_chance };
  Order order = Order::beam;
  size_t guess = 0;  // which remoteness it goes by
  Ties ties = Ties::by_chance;
};

// No one of them suits every puzzle.
inline constexpr std::array tactics = {
    Tactic{Tactic::Order::beam, 0, Tactic::Ties::by_chance},
    Tactic{Tactic::Order::best_first, 0, Tactic::Ties::fewest_moves},
    Tactic{Tactic::Order::beam, 1, Tactic::Ties::most_moves},
    Tactic{Tactic::Order::best_first, 1, Tactic::Ties::by_chance},
    Tactic{Tactic::Order::depth_first, 0, Tactic::Ties::by_chance},
};

struct Roam {
  std::vector<Packed> path = {};  // to the goal, if one was found
  bool saw_all = false;
  uint32_t nearest = UINT32_MAX;  // the least second remoteness, which does not grow with the tables
};

// `seed` varies the chances. It gives up if memory runs out.
Roam roam(Terrain& terrain, const std::vector<Packed>& starts, const Tactic& tactic, Work work, unsigned seed,
          native::Budget& budget);
// Takes each move that skips some of the path.
std::vector<Packed> shortened(Terrain& terrain, const std::vector<Packed>& path);

}  // namespace pagoda::route
