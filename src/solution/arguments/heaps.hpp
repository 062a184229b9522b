#pragma once

#include "solution/reasoning/desk.hpp"
#include "sums/sum.hpp"

namespace pagoda::solution {

// The Grundy values of each kind of heap in the sum, and why they repeat. Throws as Sum does, and leaves in
// `blocks` what it has written until then.
void write_heaps(Blocks& blocks, const Desk& desk, sums::Sum& sum, bool wants_periods);

}  // namespace pagoda::solution
