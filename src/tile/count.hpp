#pragma once

#include <gmpxx.h>

#include "tile/cover.hpp"

namespace pagoda::tile {

// Throws Unsupported at a limit.
mpz_class count_tilings(const Cover& cover);

// The two methods that it picks from. The second is for a cover of dominoes.
mpz_class count_by_frontiers(const Cover& cover);
mpz_class count_by_determinant(const Cover& cover);

}  // namespace pagoda::tile
