#include "planner/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "planner/strategy.hpp"
#include "smt/solver.hpp"
#include "support/tuning.hpp"

namespace pagoda::planner {
namespace {

constexpr size_t most_remembered_steps = 256;

// Values at which one of the goals that these tactics leave fails are values at which the goal itself does.
bool keeps_countermodels(const std::string& tactic) {
  static const std::set<std::string> tactics = {
      "simplify",  "split", "cases",     "values",  "residues",    "unroll", "paths", "expand", "lift",
      "quotients", "facts", "instances", "extrema", "instantiate", "floors", "merge", "root"};
  return tactics.contains(tactic);
}

Outcome outcome_of(smt::Answer answer, const smt::Command& command) {
  using Status = smt::Answer::Status;
  switch (answer.status) {
    case Status::unsat:
      return {.status = Outcome::Status::proved,
              .proof = {.tactic = std::string(tactics::leaf_tactic), .solver = smt::solver_name(command)}};
    case Status::sat:
      return {.model = std::move(answer.model), .reason = "the solver cannot rule out that it fails"};
    case Status::unknown: return open_because("the solver could not decide it");
    case Status::timed_out: return out_of_work();
    case Status::error: break;
  }
  return open_because(smt::solver_name(command) + ": " + answer.detail);
}

}  // namespace

struct Search::Shared {
  Options options;
  Deadline deadline;
  // Different ways to a proof meet the same goals. Each outcome is kept with the work that it was given.
  std::map<logic::Terms, std::pair<Outcome, Work>> solved = {};
  struct Applied {
    logic::Goal goal;  // with its labels
    tactics::Goals goals;
  };
  std::map<std::tuple<logic::Terms, std::string, tactics::Arguments>, Applied> applied = {};
};

Search::Search(const Options& options, const Deadline& deadline)
    : shared_(std::make_shared<Shared>(Shared{options, deadline})), stop_at_(spent() + options.work) {}

Search Search::limited(Work work) const {
  Search copy = *this;
  copy.stop_at_ = std::min(stop_at_, spent() + std::floor(work));
  return copy;
}

Work Search::work_left() const { return std::max(0.0, stop_at_ - spent()); }
bool Search::exhausted() const { return work_left() <= 0 || shared_->deadline.expired(); }
Deadline Search::for_query(Work work) const { return shared_->deadline.limited_to(work); }
const Options& Search::options() const { return shared_->options; }

Outcome Search::prove(const logic::Goal& goal) const { return Strategy{.search = *this}.prove(goal); }

Outcome Search::prove_arithmetic(const logic::Goal& goal) const {
  return Strategy{.search = *this, .with_sums = false}.prove(goal);
}

Outcome Search::solve(const logic::Goal& goal, Work work) const try {
  if (exhausted()) return out_of_work();
  const Work slice = std::max(tuning::kLeastQuery, std::min(work, work_left()));
  auto& [outcome, given] = shared_->solved[goal.formulas()];
  if (given > 0 && (!outcome.wants_work || slice <= 1.5 * given)) return outcome;
  const smt::Query query = smt::query(goal);
  outcome = outcome_of(smt::solve(query, for_query(slice)), {});
  given = slice;
  if (outcome.model && (query.exact || fails_in(goal, *outcome.model)))
    outcome.status = Outcome::Status::countermodel;
  return outcome;
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

Outcome Search::solve_with(const std::vector<std::string>& command, const logic::Goal& goal,
                           Work work) const {
  return outcome_of(smt::solve(smt::script(goal), command, for_query(work)), command);
}

tactics::Goals Search::apply(const std::string& tactic, const tactics::Arguments& arguments,
                             const logic::Goal& goal) const {
  auto& applied = shared_->applied;
  const std::tuple key(goal.formulas(), tactic, arguments);
  if (const auto known = applied.find(key); known != applied.end() && known->second.goal == goal)
    return known->second.goals;
  tactics::Goals goals = tactics::apply(tactic, arguments, goal);
  if (applied.size() == most_remembered_steps) applied.clear();
  applied[key] = {goal, goals};
  return goals;
}

Outcome Search::by(const std::string& tactic, const tactics::Arguments& arguments, const logic::Goal& goal,
                   const Next& next) const try {
  if (exhausted()) return out_of_work();
  evidence::Proof proof{.tactic = tactic, .arguments = arguments};
  const tactics::Goals goals = apply(tactic, arguments, goal);
  for (size_t i = 0; i < goals.size(); ++i) {
    Outcome part = next ? next(goals[i], i) : prove(goals[i]);
    if (goals.size() == 1 && goals[0] == goal) return part;
    if (!part.proved()) {
      if (part.status == Outcome::Status::countermodel && !keeps_countermodels(tactic) &&
          !fails_in(goal, *part.model)) {
        part.status = Outcome::Status::open;
      }
      return part;
    }
    proof.subproofs.push_back(std::move(part.proof));
  }
  return {.status = Outcome::Status::proved, .proof = std::move(proof)};
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

}  // namespace pagoda::planner
