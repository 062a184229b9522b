#pragma once

#include "evidence/question.hpp"
#include "model/interpreter.hpp"

// Searches for one long play to a goal, where breadth-first search would drown. They may miss a play, and
// the one that they find need not be the shortest; replay judges it.
namespace pagoda::search {

struct WitnessRequest {
  const evidence::Question& question;
  model::InstancePtr instance;
  bool wanted = true;  // what the claim's subject is to be
  int64_t widening = 0;
  uint64_t effort = 0;  // about how many states to try
  size_t memory_bytes = SIZE_MAX;
};

// Throws OutOfTime at an `Enforced` deadline.
std::optional<evidence::Trace> find_witness(const WitnessRequest& request);

}  // namespace pagoda::search
