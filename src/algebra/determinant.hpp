#pragma once

#include "algebra/number.hpp"

namespace pagoda::algebra {

struct Entry {
  uint32_t row = 0;
  uint32_t column = 0;
  int32_t value = 0;
};

// Of the square matrix that has these entries, in distinct places, and 0 elsewhere. If all lie within b of
// the diagonal, it takes 16 b² bytes, and `size` b² steps for each word of the result.
mpz_class determinant(size_t size, std::vector<Entry> entries);

}  // namespace pagoda::algebra
