#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/derivation.hpp"
#include "logic/goal.hpp"
#include "logic/model.hpp"
#include "support/deadline.hpp"

// Looks for proofs and for models. Nothing here is trusted: tactics::replay checks a proof.
// Several threads may call these at once. They depend on nothing but their arguments, unless the deadline
// passes.
namespace pagoda::planner {

struct Options {
  std::vector<std::vector<std::string>> solvers = {};  // tried on what the linked Z3 leaves open
  Work work = 10e6;                                    // for one goal
  bool fewest_labels = true;  // takes a little longer, to leave out the labels that the proof can do without
};

struct Outcome {
  enum class Status { open, proved, countermodel };
  Status status = Status::open;
  evidence::Proof proof = {};
  // The labels of the hypotheses that the proof needs. It also proves the goal without any of the others.
  std::vector<std::string> used = {};
  // With `countermodel`, values at which the goal fails. With `open`, perhaps values at which it seems to.
  std::optional<logic::Model> model = {};
  std::string reason = {};  // why it is open
  bool wants_work = false;  // it is open because a budget ran out

  bool proved() const { return status == Status::proved; }
};

Outcome prove(const logic::Goal& goal, const Options& options, const Deadline& deadline);

// Values that satisfy all the formulas, with small ints where that is easy: `countermodel` if found,
// `proved` if there are none (with no proof), else `open`.
Outcome find_model(const logic::Terms& formulas, const Options& options, const Deadline& deadline);

}  // namespace pagoda::planner
