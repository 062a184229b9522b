#pragma once

#include "discover/games/table.hpp"

namespace pagoda::discover {

// An expression in a table's coordinates that a formula may test.
struct Feature {
  Term term;
  int64_t largest_modulus = 0;
  bool divides_cases = false;  // a formula may branch on it being small
  bool either_way = false;     // or on it being large
  int cost = 0;
  Numbers values = {};
};

// Sums and differences, extremes, xors, remainders by the parameters, and tests for powers of two: the
// simplest first, and as many as fit in `bytes`. The table is abstracted.
std::vector<Feature> features_of(const Table& table, size_t bytes);

}  // namespace pagoda::discover
