#include "prove/memory.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace pagoda::prove {

namespace {

constexpr size_t max_remembered_goals = 4096;

struct Settled {
  planner::Outcome outcome;
  double cpu_seconds = 0;
};

using GoalKey =
    std::tuple<logic::Terms, std::vector<std::string>, std::vector<std::vector<std::string>>, bool>;

GoalKey key_of(const logic::Goal& goal, const planner::Options& options) {
  std::vector<std::string> labels;
  labels.reserve(goal.hypotheses.size());
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) labels.push_back(hypothesis.label);
  return {goal.formulas(), labels, options.solvers, options.fewest_labels};
}

}  // namespace

planner::Outcome settle(const logic::Goal& goal, const planner::Options& options, const Deadline& deadline) {
  static std::mutex mutex;
  static std::map<GoalKey, Settled> settled;
  const GoalKey key = key_of(goal, options);
  {
    const std::lock_guard lock(mutex);
    const auto known = settled.find(key);
    if (known != settled.end() && (known->second.outcome.status != planner::Outcome::Status::open ||
                                   known->second.cpu_seconds >= options.cpu_seconds)) {
      return known->second.outcome;
    }
  }
  planner::Outcome outcome = planner::prove(goal, options, deadline);
  if (outcome.proved() || !deadline.expired()) {
    const std::lock_guard lock(mutex);
    if (settled.size() >= max_remembered_goals) settled.clear();
    settled[key] = {outcome, options.cpu_seconds};
  }
  return outcome;
}

}  // namespace pagoda::prove
