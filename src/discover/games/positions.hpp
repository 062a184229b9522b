#pragma once

#include <optional>

#include "discover/games/table.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

inline constexpr size_t table_sizes = 3;

// Solved positions of a two-player game, true where the player to move loses; none if some are drawn. The
// positions need not lie within the windows. `size` is below `table_sizes`.
std::optional<Table> losing_positions(const Samples& samples, const Terms& spoken_of, size_t size);

// The instances in which search settles whether some play reaches a state where `goal` holds.
Table reaching_instances(const Samples& samples, const Term& goal);
// The instances in which search settles whether the player wins from every start.
Table winning_instances(const Samples& samples, size_t player);

}  // namespace pagoda::discover
