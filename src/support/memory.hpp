#pragma once

#include <cstddef>

// The one memory account: what this process and all its children have resident, as the kernel counts it.
namespace pagoda {

// The program and a solver need some room of their own, so a limit below 64 MiB counts as that here.
void limit_memory(size_t bytes);
size_t memory_limit();  // until it is set, what the machine allows
size_t memory_in_use();

// Ask before a large allocation, so that the search that wants it stops, and no other.
bool has_memory_for(size_t bytes);

// For when the limit is passed: frees what is idle. If that is not enough it kills the largest child or,
// where this process is the larger, ends the work under way. False in that last case, where memory is not
// free yet.
bool relieve_memory();

}  // namespace pagoda
