#pragma once

#include "discover/games/table.hpp"

namespace pagoda::discover {

// An expression in a table's coordinates that a formula may test.
struct Gauge {
  std::string text;
  std::vector<int64_t> values;
  int cost = 0;
  int64_t largest_modulus = 0;
  bool divides_cases = false;  // a formula may branch on it being small
  bool either_way = false;     // or on it being large
  // If it is linear, so that comparisons can be written with no minus signs.
  std::vector<mpz_class> coefficients = {};
  Texts terms = {};

  std::string compared(std::string_view sign, int64_t constant) const;
};

// Sums and differences, extremes, xors, remainders by the parameters, and tests for powers of two.
std::vector<Gauge> gauges_of(const Table& table);

inline int64_t remainder_of(int64_t value, int64_t modulus) {
  const int64_t rest = value % modulus;
  return rest < 0 ? rest + modulus : rest;
}

}  // namespace pagoda::discover
