#include "planner/search.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <mutex>
#include <set>

#include "planner/strategy.hpp"
#include "smt/solver.hpp"

namespace pagoda::planner {
namespace {

constexpr double shortest_solver_slice = 0.05;
constexpr size_t most_cached_bytes = size_t{16} << 20;

double thread_seconds() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

// Values at which one of the goals that these tactics leave fails are values at which the goal itself does.
bool keeps_countermodels(const std::string& tactic) {
  static const std::set<std::string> tactics = {"simplify", "split",     "cases",   "values",     "residues",
                                                "unroll",   "paths",     "expand",  "lift",       "quotients",
                                                "facts",    "instances", "extrema", "instantiate"};
  return tactics.contains(tactic);
}

Outcome outcome_of(smt::Answer answer, const smt::Command& command) {
  using Status = smt::Answer::Status;
  switch (answer.status) {
    case Status::unsat:
      return {.status = Outcome::Status::proved,
              .proof = {.tactic = std::string(tactics::leaf_tactic), .solver = smt::solver_name(command)}};
    case Status::sat: return {.model = std::move(answer.model), .reason = "the solver finds it may fail"};
    case Status::unknown: return open_because("the solver could not decide it");
    case Status::timed_out: return open_because("the solver ran out of time");
    default: return open_because(smt::solver_name(command) + ": " + answer.detail);
  }
}

// The linked Z3's answers, so that a second attempt with more time gets quickly to where the first stopped.
class AnswerCache {
 public:
  std::optional<Outcome> find(const std::string& query, double seconds) {
    const std::lock_guard lock(mutex_);
    const auto known = answers_.find(query);
    if (known == answers_.end()) return std::nullopt;
    const auto& [outcome, given] = known->second;
    return outcome.proved() || outcome.model || seconds <= 1.5 * given ? std::optional(outcome)
                                                                       : std::nullopt;
  }

  void add(const std::string& query, const Outcome& outcome, double seconds) {
    const std::lock_guard lock(mutex_);
    bytes_ += query.size();
    if (bytes_ > most_cached_bytes) {
      answers_.clear();
      bytes_ = query.size();
    }
    answers_[query] = {outcome, seconds};
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<Outcome, double>> answers_;
  size_t bytes_ = 0;
};

}  // namespace

struct Search::Shared {
  Options options;
  Deadline deadline;
  double started = thread_seconds();
  double solver_seconds = 0;

  double spent() const { return thread_seconds() - started + solver_seconds; }
};

Search::Search(const Options& options, const Deadline& deadline)
    : shared_(std::make_shared<Shared>(Shared{options, deadline})), stop_at_(options.cpu_seconds) {}

Search Search::limited(double cpu_seconds) const {
  Search copy = *this;
  copy.stop_at_ = std::min(stop_at_, shared_->spent() + cpu_seconds);
  return copy;
}

double Search::seconds_left() const { return std::max(0.0, stop_at_ - shared_->spent()); }
bool Search::exhausted() const { return seconds_left() <= 0 || deadline().expired(); }
const Deadline& Search::deadline() const { return shared_->deadline; }
const Options& Search::options() const { return shared_->options; }

Outcome Search::prove(const logic::Goal& goal) const { return Strategy{.search = *this}.prove(goal); }

Outcome Search::prove_arithmetic(const logic::Goal& goal) const {
  return Strategy{.search = *this, .with_sums = false}.prove(goal);
}

Outcome Search::solve(const logic::Goal& goal, double cpu_seconds) const try {
  if (exhausted()) return open_because("time ran out");
  const double slice = std::max(shortest_solver_slice, std::min(cpu_seconds, seconds_left()));
  const smt::Query query = smt::query(goal);
  std::string key = query.text;
  for (const auto& [name, function] : query.symbols)
    key += name + " " + std::to_string(function.name.size()) + " " + function.name;
  static auto* const cache = new AnswerCache;  // outlives the threads that may still run at exit
  const std::optional<Outcome> known = cache->find(key, slice);
  Outcome outcome = known.value_or(Outcome{});
  if (!known) {
    const smt::Answer answer = smt::solve(query, {deadline(), slice});
    shared_->solver_seconds += answer.cpu_seconds;
    outcome = outcome_of(answer, {});
    if (!deadline().expired() && answer.status != smt::Answer::Status::error) cache->add(key, outcome, slice);
  }
  if (outcome.model && (query.exact || fails_in(goal, *outcome.model)))
    outcome.status = Outcome::Status::countermodel;
  return outcome;
} catch (const Unsupported& failure) {
  return open_because(failure.what());
}

Outcome Search::solve_with(const std::vector<std::string>& command, const logic::Goal& goal,
                           double cpu_seconds) const {
  const smt::Answer answer = smt::solve(smt::script(goal), command, {deadline(), cpu_seconds});
  shared_->solver_seconds += answer.cpu_seconds;
  return outcome_of(answer, command);
}

Outcome Search::by(const std::string& tactic, const tactics::Arguments& arguments, const logic::Goal& goal,
                   const Next& next) const try {
  if (exhausted()) return open_because("time ran out");
  evidence::Proof proof{.tactic = tactic, .arguments = arguments};
  const tactics::Goals goals = tactics::apply(tactic, arguments, goal);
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
