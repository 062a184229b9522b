#pragma once

#include <cstddef>

// What the machine, or the container, lets this process use.
namespace pagoda {

unsigned available_cores();
// Most of it: the rest is left to the solver, the compiler and the system.
size_t default_memory_bytes();

}  // namespace pagoda
