#pragma once

#include "differential/world.hpp"

// The plainest algorithms on a World's graph.
namespace pagoda::differential {

std::vector<int64_t> distances_from(const World& world, size_t source);  // -1 where there is no way

struct PlayLengths {
  std::optional<int64_t> shortest;  // of the plays known to end
  int64_t longest = 0;
};
// None if play can go round a cycle.
std::optional<PlayLengths> play_lengths(const World& world, size_t source);

// Who can force a win. It means something only for a position that leads to no open one.
using Winners = std::vector<std::optional<size_t>>;
Winners solve(const World& world);

// How many moves the claim's player needs to win, by its strategy if it has one; for `never loses`, 0.
// None if the claimed result cannot be forced. The start leads to no open position.
std::optional<int64_t> moves_needed(const World& world, model::Interpreter& interpreter,
                                    const model::Claim& claim, size_t start);

}  // namespace pagoda::differential
