#pragma once

#include "route/estimate/estimate.hpp"

// Searches for a cheapest play, which stop when they have spent their work.
namespace pagoda::route {

inline constexpr Cost no_play = UINT32_MAX;

struct Attempt {
  Cost at_least = 0;              // no play costs less; `no_play` if none costs `most` or less
  std::vector<Packed> path = {};  // of a play that costs just that, if one was found
};

// Each run goes on from where the last stopped, with an estimate that may be another. `most` never grows.
class OptimalSearch {
 public:
  virtual ~OptimalSearch() = default;
  virtual Attempt run(const Estimate& estimate, Cost most, Work work) = 0;
};

// Its runs throw OutOfMemory.
std::unique_ptr<OptimalSearch> a_star(const Puzzle& puzzle, native::Budget& budget);
// Null if it does not suit the puzzle. Its runs throw Unsupported if plays get too long for it.
std::unique_ptr<OptimalSearch> ida_star(const Puzzle& puzzle);

}  // namespace pagoda::route
