#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

std::vector<Tactic> all() { return {}; }

}  // namespace pagoda::tactics::sums
