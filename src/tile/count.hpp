#pragma once

#include <gmpxx.h>

#include "tile/cover.hpp"

namespace pagoda::tile {

// Throws Unsupported at a limit.
mpz_class count_tilings(const Cover& cover, size_t memory_bytes, const Deadline& deadline);

// The two methods that it picks from. The second is for a cover of dominoes, as many dark cells as light.
mpz_class count_by_frontiers(const Cover& cover, size_t memory_bytes, const Deadline& deadline);
mpz_class count_by_determinant(const Cover& cover);

}  // namespace pagoda::tile
