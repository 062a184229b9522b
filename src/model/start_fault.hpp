#pragma once

#include "model/evaluator.hpp"

namespace pagoda::model {

// A fault while a start was made. The state has the values that were chosen so far.
class StartFault : public Fault {
 public:
  StartFault(const Fault& fault, State state) : Fault(fault), state_(std::move(state)) {}
  const State& state() const { return state_; }

 private:
  State state_;
};

}  // namespace pagoda::model
