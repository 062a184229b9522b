#pragma once

#include <cstdint>
#include <vector>

namespace pagoda::discover {

using Tuple = std::vector<int64_t>;

// The tuples of this many numbers >= 0 whose sum is at most `total`, in the order of their sums.
std::vector<Tuple> tuples_up_to(size_t length, int64_t total);

}  // namespace pagoda::discover
