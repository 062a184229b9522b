#pragma once

#include <functional>

#include "model/scope/estimator.hpp"

namespace pagoda::model::scope {

// Finds the values that conditions leave to a parameter or a cell. It drops values only where `is_excluded`
// has answered for all of them, so it is as sound as the estimator.
class Narrowing {
 public:
  // `is_excluded` asks the estimator about the unknowns as they stand.
  Narrowing(Estimator& estimator, std::function<bool()> is_excluded)
      : estimator_(estimator), is_excluded_(std::move(is_excluded)) {}

  // Lets the bounds of this unknown be narrowed on the way to those of another.
  void add(Estimate& unknown, const Type& type);
  // Holds every value that is not excluded, and may hold others, even of another domain. A `thorough` look
  // also splits cases on the other unknowns, and lists bags and sequences. The unknowns are left as they
  // were.
  Extent values_of(Estimate& unknown, const Type& type, bool thorough);

 private:
  using Box = std::vector<Interval>;
  Box box() const;
  void restore(const Box& box);

  bool is_excluded();
  bool excludes(Interval& unknown, const Interval& part, int depth);
  void shave_end(Interval& unknown, bool is_upper, int depth);
  bool shave(Interval& unknown, int depth);
  bool contract(int depth);
  bool list(Interval& unknown, const Interval& part, Values& found);
  std::optional<Extent> compared_values(Estimate& unknown, const Type& type);
  Extent ints(Interval& unknown, bool thorough);
  bool list_items(Estimate& collection, size_t done, Values& found);
  std::optional<Extent> collections(Estimate& unknown, const Type& type);

  Estimator& estimator_;
  std::function<bool()> is_excluded_;
  std::vector<Interval*> unknowns_;  // ints, and sizes
  uint64_t last_step_ = 0;
};

}  // namespace pagoda::model::scope
