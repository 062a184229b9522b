#pragma once

#include <functional>
#include <memory>
#include <string>

#include "planner/planner.hpp"
#include "tactics/tactic.hpp"

namespace pagoda::planner {

// The search for one proof, as the strategies see it. Its calls share one budget; when that is spent they
// all answer `open`. Copies are cheap.
class Search {
 public:
  Search(const Options& options, const Deadline& deadline);
  Search limited(Work work) const;  // spends at most this much of the same budget
  Work work_left() const;
  bool exhausted() const;
  Deadline for_query(Work work) const;

  // By all means, sums::plan among them.
  Outcome prove(const logic::Goal& goal) const;
  // By all means but sums::plan: a sum or a power is a number of which only the hypotheses tell.
  // If the goal fails in that reading the outcome is `open`, with the model.
  Outcome prove_arithmetic(const logic::Goal& goal) const;
  // One call of the linked Z3 on the goal as it stands.
  Outcome solve(const logic::Goal& goal, Work work) const;

  // tactics::apply, remembered: strategies look at what a step does before they take it, and retrace steps.
  tactics::Goals apply(const std::string& tactic, const tactics::Arguments& arguments,
                       const logic::Goal& goal) const;
  // Applies a tactic, and proves each goal that it leaves with `next(goal, index)`, or else with `prove`.
  // The first that fails gives the outcome; its model counts as a countermodel only if `goal` fails in it.
  // A tactic that does not apply gives `open`.
  using Next = std::function<Outcome(const logic::Goal&, size_t)>;
  Outcome by(const std::string& tactic, const tactics::Arguments& arguments, const logic::Goal& goal,
             const Next& next = {}) const;

  const Options& options() const;
  // One call of a `--solver` command.
  Outcome solve_with(const std::vector<std::string>& command, const logic::Goal& goal, Work work) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  Work stop_at_ = 0;  // of what the thread has spent
};

}  // namespace pagoda::planner
