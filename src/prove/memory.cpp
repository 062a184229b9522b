#include "prove/memory.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <tuple>

namespace pagoda::prove {

namespace {

constexpr size_t max_remembered_goals = 4096;

using GoalKey =
    std::tuple<logic::Terms, std::vector<std::string>, Work, std::vector<std::vector<std::string>>, bool>;

struct Settled {
  planner::Outcome outcome;
  Work cost = 0;
};

class SettledGoals {
 public:
  std::optional<Settled> find(const GoalKey& key) {
    const std::lock_guard lock(mutex_);
    const auto known = settled_.find(key);
    return known == settled_.end() ? std::nullopt : std::optional(known->second);
  }

  void add(const GoalKey& key, const Settled& settled) {
    const std::lock_guard lock(mutex_);
    if (settled_.size() >= max_remembered_goals) settled_.clear();
    settled_[key] = settled;
  }

 private:
  std::mutex mutex_;
  std::map<GoalKey, Settled> settled_;
};

GoalKey key_of(const logic::Goal& goal, const planner::Options& options) {
  std::vector<std::string> labels;
  labels.reserve(goal.hypotheses.size());
  for (const logic::Hypothesis& hypothesis : goal.hypotheses) labels.push_back(hypothesis.label);
  return {goal.formulas(), labels, options.work, options.solvers, options.fewest_labels};
}

}  // namespace

planner::Outcome settle(const logic::Goal& goal, const planner::Options& options, const Deadline& deadline) {
  static auto* const by_any_thread = new SettledGoals;  // outlives the threads that may still run at exit
  thread_local SettledGoals paid_for;
  const GoalKey key = key_of(goal, options);
  if (const auto known = paid_for.find(key)) return known->outcome;
  std::optional<Settled> settled = by_any_thread->find(key);
  if (settled && settled->cost < deadline.work_left()) {
    spend(settled->cost);
  } else {
    const Work before = spent();
    settled = {planner::prove(goal, options, deadline)};
    settled->cost = spent() - before;
    if (deadline.expired()) return settled->outcome;  // which says nothing of the goal
    by_any_thread->add(key, *settled);
  }
  paid_for.add(key, *settled);
  return settled->outcome;
}

}  // namespace pagoda::prove
