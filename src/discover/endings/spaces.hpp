#pragma once

#include "discover/endings/features.hpp"
#include "discover/guess/quantities.hpp"

namespace pagoda::discover::endings {

// The weighted sums of some terms, among which a linear program picks a measure.
struct Space {
  Rationals costs = {};                                         // of a unit of each weight
  std::function<std::optional<Row>(size_t point)> values = {};  // none where a term has no value
  std::function<Term(const Integers& weights)> term = {};

  size_t width() const { return costs.size(); }
};

// Those of the terms that have a value before and after each move, and are not alike in all their changes.
Space space_of(Quantities& quantities, const Terms& terms, const std::vector<Edge>& moves);
Space space_of(const Basis& basis);
// The totals of a field, with weights that are polynomials in the place and the parameters; for a bag, in the
// item.
Space polynomial_space(Quantities& quantities, const Field& field, size_t degree);
// Likewise, with powers of the distance from either end.
Space geometric_space(Quantities& quantities, const Field& field, int64_t ratio);
// The parameters and 1, which comes last. They raise a measure to its floor.
Space offsets(Quantities& quantities, size_t degree);
Space operator+(const Space& first, const Space& second);
// A sum of its own where each condition holds, and one where none does.
Space by_cases(Quantities& quantities, const Space& space, const Terms& conditions);

// That a few values of the unknown sums, each with a sign, add up to at least a bound.
struct Demand {
  struct Reading {
    size_t sum = 0;
    size_t point = 0;
    int sign = 1;
  };
  std::vector<Reading> readings;
  model::Number bound = 0;
};
using Demands = std::vector<Demand>;

// Finds the cheapest sums of a space that meet demands.
class Fitter {
 public:
  Fitter(Space space, Deadline deadline) : space_(std::move(space)), deadline_(std::move(deadline)) {}

  const Space& space() const { return space_; }
  // The weights of `count` sums, one after another.
  std::optional<Rationals> solve(const Demands& demands, size_t count, const mpq_class& budget);
  // For demands that larger multiples meet too: small whole weights.
  std::optional<Integers> solve_in_ints(const Demands& demands, size_t count);

 private:
  struct Values {
    Rationals exact;
    std::vector<double> near;
  };
  const std::optional<Values>& at(size_t point);
  std::optional<Rationals> cheapest(const Demands& demands, const Rationals& costs, const mpq_class& budget);
  std::optional<Inequality> inequality_of(const Demand& demand, size_t width);
  std::vector<size_t> unmet(const Demands& demands, const Rationals& weights);

  Space space_;
  Deadline deadline_;
  std::unordered_map<size_t, std::optional<Values>> values_;
};

}  // namespace pagoda::discover::endings
