#pragma once

#include "support/work.hpp"

// Z3 counts few of its steps in nonlinear arithmetic, or as numbers grow, but it allocates all the while. So
// what it allocates is a second measure of its work, and one that can stop it.
namespace pagoda::worker {

// From now on the process ends, as at a limit on CPU time, once its allocations are worth so much.
void count_allocations(Work limit);
// Stops counting. The sum is rounded down coarsely, as a worker's first turns make a few more than later
// ones.
Work counted_allocations();

}  // namespace pagoda::worker
