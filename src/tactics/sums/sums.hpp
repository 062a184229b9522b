#pragma once

#include <vector>

#include "tactics/tactic.hpp"

namespace pagoda::tactics::sums {

// The tactics for sums, products, xorsums and powers.
std::vector<Tactic> all();

}  // namespace pagoda::tactics::sums
