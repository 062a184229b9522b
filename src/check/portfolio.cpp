// Methods get work in rounds. They may run side by side, but their results are taken in the table's order,
// as if each had run after the one before, and all that decides who runs next is read between rounds.
#include "check/portfolio.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "check/verdict.hpp"
#include "model/describe.hpp"
#include "support/errors.hpp"
#include "support/job.hpp"
#include "support/tuning.hpp"

namespace pagoda::check {
namespace {

std::string ending_of(const Progress& progress) {
  using Kind = evidence::Obstacle::Kind;
  if (!progress.outcome) return "not finished";
  const evidence::Finding& finding = progress.outcome->finding;
  if (finding.verdict != model::Verdict::unknown) return std::string(model::name_of(finding.verdict));
  const std::string goal = finding.obstacle.goal.empty() ? "" : " on: " + finding.obstacle.goal;
  switch (finding.obstacle.kind) {
    case Kind::stuck: return "stuck" + goal;
    case Kind::out_of_budget: return "out of budget" + goal;
    case Kind::not_applicable: break;
  }
  return "not applicable";
}

class Portfolio {
 public:
  Portfolio(const Task& task, const Deadline& deadline)
      : task_(task),
        deadline_(deadline.cancellable()),
        last_moment_(deadline.later(tuning::kSecondsToFinish).cancellable()),
        outcomes_(methods().size()) {
    for (const Method& method : methods()) {
      Outcome& outcome = outcomes_[board_.size()];
      board_.push_back({&method});
      jobs_.emplace_back([this, &method, &outcome] { outcome = attempt(method); }, [this] { wake(); });
    }
  }
  Portfolio(const Portfolio&) = delete;
  Portfolio& operator=(const Portfolio&) = delete;
  ~Portfolio() {
    deadline_.cancel();
    last_moment_.cancel();
    release();
  }

  // The caller's thread pays for each round, so that a strand can pause between two.
  Board run(evidence::Effort& effort, Work& last_round) && {
    for (Work work = tuning::kFirstRound; play_round(work);
         work = std::min(2 * work, tuning::kLongestRound)) {
      spare_cores_.clear();
      spend(std::exchange(owed_, 0));
    }
    last_round = owed_;
    // Each method that the end of the run cut short says how far it came.
    if (deadline_.expired()) {
      release();
      for (size_t i = 0; i < jobs_.size(); ++i) take_result(i);
    }
    for (size_t i = 0; i < jobs_.size(); ++i) {
      const Progress& progress = board_[i];
      if (progress.spent == 0 && !progress.outcome) continue;
      effort.methods.push_back(
          {std::string(progress.method->name), jobs_[i].spent(), jobs_[i].seconds(), ending_of(progress)});
      if (progress.outcome)
        effort.searches.insert(effort.searches.end(), progress.outcome->rates.begin(),
                               progress.outcome->rates.end());
    }
    return std::move(board_);
  }

 private:
  Outcome attempt(const Method& method) const {
    const Enforced enforced(last_moment_);
    Outcome outcome;
    try {
      outcome = method.run(task_, deadline_);
    } catch (const Unsupported& obstacle) {
      outcome.finding.reason = obstacle.what();
    } catch (const std::bad_alloc&) {
      outcome.finding.reason = "memory ran out";
    }
    if (deadline_.expired() && !outcome.finding.obstacle.goal_fails)
      outcome.finding.obstacle.kind = evidence::Obstacle::Kind::out_of_budget;
    return outcome;
  }

  // False once the claim is settled, no method wants more, or the run is over.
  bool play_round(Work work) {
    std::vector<std::pair<size_t, Work>> grants;
    for (size_t i = 0; i < board_.size(); ++i) {
      const Progress& progress = board_[i];
      if (progress.outcome || !task_.options.uses(progress.method->engine) ||
          !is_of_use(progress, task_, board_))
        continue;
      if (const double share = progress.method->share(task_, board_); share > 0)
        grants.emplace_back(i, jobs_[i].is_running() ? 0 : share * work);
    }
    size_t granted = 0;
    for (size_t taken = 0; taken < grants.size();) {
      if (deadline_.expired()) return false;
      if (taken < granted && !is_awaited(jobs_[grants[taken].first])) {
        take_result(grants[taken++].first);
        if (is_settled(board_)) return false;
      } else if (has_free_core(granted < grants.size())) {
        jobs_[grants[granted].first].grant(grants[granted].second);
        ++granted;
      } else {
        wait();
      }
    }
    if (!grants.empty() && std::all_of(grants.begin(), grants.end(),
                                       [&](const auto& grant) { return jobs_[grant.first].is_running(); }))
      wait();
    return !grants.empty();
  }

  // A step whose price is far too low must not hold up the other methods until the timeout.
  static bool is_awaited(const Job& job) {
    return job.is_running() &&
           job.cpu_seconds() < tuning::kGraceSeconds + tuning::kMostSlowness * job.granted() / 1e6;
  }

  // One job runs on the caller's core, and each other on a spare one.
  bool has_free_core(bool is_wanted) {
    const auto running = static_cast<size_t>(std::count_if(jobs_.begin(), jobs_.end(), is_awaited));
    spare_cores_.resize(std::min(spare_cores_.size(), std::max<size_t>(running, 1) - 1));
    if (!is_wanted || running == 0) return is_wanted;
    std::unique_ptr<Core> core = Core::spare(task_.options.search.threads);
    if (!core) return false;
    spare_cores_.push_back(std::move(core));
    return true;
  }

  void take_result(size_t method) {
    Progress& progress = board_[method];
    const Job& job = jobs_[method];
    if (progress.outcome) return;
    const bool has_ended = job.has_ended();
    job.rethrow();
    // How far its last step overdrew the grant may depend on what other threads had remembered.
    const Work before = progress.spent;
    progress.spent = job.is_running() ? HUGE_VAL : std::min(job.spent(), job.granted());
    owed_ += std::isfinite(progress.spent + before) ? progress.spent - before : tuning::kFirstRound;
    if (has_ended) progress.outcome = std::move(outcomes_[method]);
    if (!task_.options.prove.log || (job.spent() == 0 && !has_ended)) return;
    task_.options.prove.log(fmt::format("{}, {}: {:.0f} work, {}", task_.question.claim.name,
                                        progress.method->name, job.spent(), ending_of(progress)));
  }

  // Lets every job that has begun run to its end.
  void release() {
    for (Job& job : jobs_) job.release();
    while (std::any_of(jobs_.begin(), jobs_.end(), std::mem_fn(&Job::is_running))) wait();
  }

  void wake() {
    const std::lock_guard lock(mutex_);
    has_news_ = true;
    news_.notify_one();
  }

  // Not for long: a core may have come free.
  void wait() {
    std::unique_lock lock(mutex_);
    news_.wait_for(lock, std::chrono::milliseconds(10), [&] { return std::exchange(has_news_, false); });
  }

  const Task& task_;
  Deadline deadline_;
  Deadline last_moment_;  // by which a method that was stopped must have said what it found
  Board board_;
  std::vector<Outcome> outcomes_;  // each written by its job
  Work owed_ = 0;                  // by the caller, for the results taken in this round
  std::mutex mutex_;
  std::condition_variable news_;
  bool has_news_ = false;
  std::vector<std::unique_ptr<Core>> spare_cores_;
  std::deque<Job> jobs_;
};

}  // namespace

Outcome run_portfolio(const Task& task, const Deadline& deadline, evidence::Effort& effort) {
  Work last_round = 0;
  Board board = Portfolio(task, deadline).run(effort, last_round);
  spend(last_round);  // only now, so that no other method runs on while the caller is paused
  if (deadline.expired()) task.searcher.forget_graphs();
  return verdict_of(task, std::move(board), deadline);
}

}  // namespace pagoda::check
