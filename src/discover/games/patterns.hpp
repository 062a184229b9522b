#pragma once

#include "discover/games/features.hpp"

namespace pagoda::discover {

// Sorts a table's rows into a few classes. It explains some rows if the truth is the same throughout each
// class.
class Pattern {
 public:
  // The simplest first. They point into the features and the table.
  static std::vector<Pattern> all_of(const Table& table, const std::vector<Feature>& features);
  // On the lattice spanned by (modulus, 0) and (shift, rows), in two coordinates that are never negative.
  static Pattern lattice(const Coordinate& first, const Coordinate& second, int64_t modulus, int64_t shift,
                         int64_t rows);

  int cost() const { return cost_; }
  size_t class_count() const { return static_cast<size_t>(modulus_ * rows_); }
  size_t class_of(size_t row) const {
    switch (kind_) {
      case Kind::constant: return 0;
      case Kind::sign: return first_[row] < pivot_ ? 0 : first_[row] == pivot_ ? 1 : 2;
      case Kind::residue: return static_cast<size_t>(remainder_of(first_[row], modulus_));
      case Kind::lattice: break;
    }
    const int64_t band = second_[row] / rows_;
    return static_cast<size_t>((first_[row] + (modulus_ - pivot_) * band) % modulus_ * rows_ +
                               second_[row] % rows_);
  }

  // A condition that holds in the classes marked 1 and fails in those marked 0; -1 marks those not seen.
  Term condition(const std::vector<int8_t>& truth) const;

 private:
  enum class Kind { constant, sign, residue, lattice };
  Term lattice_condition(const std::vector<int8_t>& truth) const;

  Kind kind_ = Kind::constant;
  int cost_ = 0;
  const int64_t* first_ = nullptr;
  const int64_t* second_ = nullptr;
  Terms terms_;  // whose values those are
  int64_t modulus_ = 1;
  int64_t pivot_ = 0;
  int64_t rows_ = 1;
};

}  // namespace pagoda::discover
