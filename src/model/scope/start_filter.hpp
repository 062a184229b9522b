#pragma once

#include "model/scope/narrowing.hpp"

namespace pagoda::model::scope {

// What `init` and a claim's `from` leave to the cells of a start, as they are chosen in the order of the
// spec. It drops no start that they admit, and none on the way to which an initialiser or a condition faults.
class StartFilter {
 public:
  // `settled` has the variables whose initialisers are known to fit their domains.
  StartFilter(Machine& machine, const State& start, ExprPtr from, const std::set<size_t>& settled);

  bool reads(size_t variable) const { return read_.contains(variable); }
  // The variables before this one have their values in `start`.
  bool rules_out_start(size_t variable);
  Extent values_for(size_t variable, const Values& subscripts, bool thorough);
  // For a cell of the variable that is being chosen. It holds until it is set again.
  Estimate& cell(size_t variable, const Values& subscripts) { return estimator_.cell(variable, subscripts); }

 private:
  bool is_excluded();

  const Spec& spec_;
  const State& start_;
  ExprPtr from_;
  const std::set<size_t>& settled_;
  std::set<size_t> read_;
  size_t variable_ = 0;
  Estimator estimator_;
  Narrowing narrowing_;
};

}  // namespace pagoda::model::scope
