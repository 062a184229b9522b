#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "discover/algebra.hpp"
#include "discover/text.hpp"

namespace pagoda::discover {

// A cell's subscripts, or an item of a bag. Unused places are 0.
using Site = std::array<int64_t, 3>;

// A family of ways to weigh cells: each of its `width` coefficients picks one of them.
class Weighting {
 public:
  static Weighting uniform() { return polynomial(0, 0); }
  static Weighting polynomial(size_t dimensions, int degree);
  // One weight for each value of form · site modulo the period.
  static Weighting stripes(const Site& form, int64_t period);
  // One weight for each cell of a tile that repeats.
  static Weighting tiles(size_t dimensions, int64_t period);
  // One weight for each cell of a fixed board.
  static Weighting cells(size_t dimensions, const Site& low, const Site& sizes);

  size_t width() const;
  bool is_uniform() const { return kind_ == Kind::polynomial && exponents_.size() == 1; }
  // Adds `amount` at the site to a row that has this family's coefficients from `offset` on.
  void accumulate(const Site& site, const model::Number& amount, Row& row, size_t offset) const;
  model::Number weight(const Site& site, const Integers& coefficients) const;
  // The weight of the cell whose subscripts have these names.
  Phrase phrase(const Integers& coefficients, const Texts& indices) const;

 private:
  enum class Kind { polynomial, stripes, tiles, cells };
  size_t class_of(const Site& site) const;
  std::string table(const Integers& coefficients, size_t axis, size_t begin) const;
  Phrase striped(const Integers& coefficients, const Texts& indices) const;

  Kind kind_ = Kind::polynomial;
  size_t dimensions_ = 0;
  std::vector<Site> exponents_;
  Site form_{};
  Site low_{};
  Site sizes_{1, 1, 1};
};

// Comment lines that show a label for each cell of a corner of the board, y growing upwards.
std::string draw_board(const Site& low, const Site& sizes,
                       const std::function<std::string(const Site&)>& label);

}  // namespace pagoda::discover
