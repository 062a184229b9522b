#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "discover/term.hpp"

namespace pagoda::discover {

// A cell's subscripts, or an item of a bag. Unused places are 0.
using Place = std::array<int64_t, 3>;

model::Number dot(const Row& row, const Integers& coefficients);

// A family of ways to weigh cells: each of its `width` coefficients picks one of them.
class Weighting {
 public:
  static Weighting uniform() { return polynomial(0, 0); }
  static Weighting polynomial(size_t dimensions, int degree);
  // One weight for each value of form · place modulo the period.
  static Weighting stripes(const Place& form, int64_t period);
  // One weight for each cell of a box: a tile that repeats, or the whole of a fixed board.
  static Weighting table(size_t dimensions, const Place& low, const Place& sizes, bool repeats);

  size_t width() const;
  bool is_uniform() const { return monomials_.size() == 1; }
  // Whether these give every cell the same weight.
  bool is_even(const Integers& coefficients) const;
  // Adds `amount` at the place to a row that has this family's coefficients from `offset` on.
  void accumulate(const Place& place, const model::Number& amount, Row& row, size_t offset) const;
  model::Number weight(const Place& place, const Integers& coefficients) const;
  // The weight of the cell that has these subscripts.
  Term term(const Integers& coefficients, const Terms& indices) const;

 private:
  // Sorts places into `size` classes, by form · place - low.
  struct Axis {
    Place form{};
    int64_t low = 0;
    int64_t size = 1;
  };

  // It has either these, each a list of the subscripts that it multiplies, or axes.
  std::vector<std::vector<size_t>> monomials_;
  std::vector<Axis> axes_;
  bool repeats_ = true;
};

}  // namespace pagoda::discover
