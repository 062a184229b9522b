#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <memory>

namespace pagoda::tile {

// FLINT's matrix, without its macros.
class IntegerMatrix {
 public:
  IntegerMatrix(size_t rows, size_t columns);
  ~IntegerMatrix();

  void set(size_t row, size_t column, int64_t value);
  mpz_class at(size_t row, size_t column) const;
  void reduce_to_hermite_form();
  mpz_class determinant() const;

 private:
  struct Entries;
  std::unique_ptr<Entries> entries_;
};

}  // namespace pagoda::tile
