#pragma once

#include <functional>

#include "discover/term.hpp"

namespace pagoda::discover {

// What a strategy that pairs the cells of a board may keep true: that each cell is like its partner, that a
// mark on one means a mark on the other, and what the cells with no partner hold. `is_kept` screens them.
Terms pairing_conditions(const model::Spec& spec, const model::Strategy& strategy,
                         const std::function<bool(const Term&)>& is_kept);

// For each board with a fixed start, how many of its cells are still as they started.
Terms untouched_cells(const model::Spec& spec);

}  // namespace pagoda::discover
