#pragma once

#include <cstddef>

// What the machine, and each control group that this process is in, lets it use.
namespace pagoda {

unsigned available_cores();
// Three quarters of it, so that 1.25 times as much still fits.
size_t default_memory_bytes();

}  // namespace pagoda
