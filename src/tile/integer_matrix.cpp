#include "tile/integer_matrix.hpp"

#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>

namespace pagoda::tile {

struct IntegerMatrix::Entries {
  fmpz_mat_t matrix;
  fmpz* at(size_t row, size_t column) const {
    return fmpz_mat_entry(matrix, static_cast<slong>(row), static_cast<slong>(column));
  }
};

IntegerMatrix::IntegerMatrix(size_t rows, size_t columns) : entries_(std::make_unique<Entries>()) {
  fmpz_mat_init(entries_->matrix, static_cast<slong>(rows), static_cast<slong>(columns));
}

IntegerMatrix::~IntegerMatrix() { fmpz_mat_clear(entries_->matrix); }

void IntegerMatrix::set(size_t row, size_t column, int64_t value) {
  fmpz_set_si(entries_->at(row, column), value);
}

mpz_class IntegerMatrix::at(size_t row, size_t column) const {
  mpz_class value;
  fmpz_get_mpz(value.get_mpz_t(), entries_->at(row, column));
  return value;
}

void IntegerMatrix::reduce_to_hermite_form() { fmpz_mat_hnf(entries_->matrix, entries_->matrix); }

mpz_class IntegerMatrix::determinant() const {
  IntegerMatrix result(1, 1);
  fmpz_mat_det(result.entries_->at(0, 0), entries_->matrix);
  return result.at(0, 0);
}

}  // namespace pagoda::tile
