#pragma once

#include <map>
#include <string>

#include "discover/guess/weights.hpp"
#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

// A place may come more than once, and then its amounts add up.
using Amounts = std::vector<std::pair<Place, model::Number>>;

// An amount for each cell of an array or a sequence, or for each value in a bag.
class Board {
 public:
  // A cell counts as 1 if it passes the test of this number in `tests_of`; with no test, as its value.
  // Throws Unsupported if the board is too large to weigh.
  Board(const Samples& samples, size_t array, std::optional<size_t> test);

  const Cells& cells() const { return cells_; }
  // What a weight may read: the indices, or a bag's item.
  Terms coordinates() const { return cells_.indices.empty() ? Terms{cells_.cell} : cells_.indices; }
  // Null if a cell counts as its value.
  Term test_of(const Term& cell) const;
  model::Number amount_of(const model::Value& cell) const;
  // At the start it is not 0 at infinitely many places.
  bool is_unbounded() const { return is_unbounded_; }

  Amounts amounts(size_t point);
  const Amounts& effect(size_t from, size_t to);

  Term sum(const Term& weight) const;
  Term sum(const Weighting& weighting, const Integers& coefficients) const;
  // Comment lines that label the cells of a corner of the board; none unless it has two axes.
  std::string picture(const std::string& title, const Place& low, const Place& sizes,
                      const std::function<model::Number(const Place&)>& label) const;
  std::string picture(const Weighting& weighting, const Integers& coefficients) const;

 private:
  const Amounts& background(size_t instance);
  Amounts difference(size_t from, size_t to);
  Term cell_by_cell(const Weighting& weighting, const Integers& coefficients) const;

  const Samples& samples_;
  Cells cells_;
  std::optional<size_t> test_;
  bool is_unbounded_ = false;
  std::map<size_t, Amounts> backgrounds_;
  std::map<std::pair<size_t, size_t>, Amounts> effects_;
};

}  // namespace pagoda::discover
