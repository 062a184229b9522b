// Rounds of search, each with more work than the last, and with tables that cost about as much as it does.
#include "route/estimate/estimator.hpp"
#include "route/route.hpp"
#include "route/search/optimal.hpp"

namespace pagoda::route {
namespace {

constexpr Work work_to_ground = 3e6;
constexpr Work first_round = 1500;
constexpr double round_growth = 2;
constexpr double share_of_the_runner_up = 0.1;

std::unique_ptr<Puzzle> grounded(Lowered& lowered, const Deadline& deadline) try {
  const Enforced enforced(deadline.limited_to(work_to_ground));
  return std::make_unique<Puzzle>(lowered);
} catch (const OutOfTime&) {
  deadline.enforce();
  throw Unsupported("the rules are too large to ground");
}

// IDA* is quicker for each state, but only A* sees that plays meet. Whichever has ruled more out leads.
class Race {
 public:
  Race(const Puzzle& puzzle, Cost most, native::Budget& budget)
      : puzzle_(puzzle),
        most_(most),
        budget_(budget),
        sequels_(puzzle),
        may_deepen_(Sequels::suits(puzzle)) {}

  // None if it is still open.
  std::optional<Attempt> run(const Estimate& estimate, Work work) {
    const auto is_final = [](const Attempt& attempt) {
      return attempt.at_least == no_play || !attempt.path.empty();
    };
    const bool a_star_leads = !may_deepen_ || (may_store_ && stored_.at_least > deepened_.at_least);
    if (may_deepen_) deepen(estimate, work * (a_star_leads ? share_of_the_runner_up : 1));
    if (is_final(deepened_)) return deepened_;
    if (may_store_) store(estimate, work * (a_star_leads ? 1 : share_of_the_runner_up));
    if (is_final(stored_)) return stored_;
    if (!may_store_ && !may_deepen_) throw native::OutOfMemory();
    return std::nullopt;
  }

 private:
  void deepen(const Estimate& estimate, Work work) try {
    deepened_ = ida_star(puzzle_, estimate, sequels_, deepened_.at_least, most_, work);
  } catch (const OutOfTime&) {
    throw;
  } catch (const Unsupported&) {
    may_deepen_ = false;
  }

  void store(const Estimate& estimate, Work work) try {
    stored_ = a_star(puzzle_, estimate, most_, work, budget_);
  } catch (const native::OutOfMemory&) {
    may_store_ = false;
  }

  const Puzzle& puzzle_;
  Cost most_;
  native::Budget& budget_;
  Sequels sequels_;
  bool may_deepen_;
  bool may_store_ = true;
  Attempt deepened_;
  Attempt stored_;
};

}  // namespace

std::optional<Route> shortest_route(const Problem& problem, std::optional<uint64_t> most,
                                    const native::Options& options, const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered(problem, options);
  const std::unique_ptr<Puzzle> puzzle = grounded(lowered, deadline);
  native::Budget budget(options.memory_bytes, options.tuning.huge_pages);
  Estimator estimator(*puzzle, lowered, budget);
  Race race(*puzzle, static_cast<Cost>(std::min<uint64_t>(most.value_or(no_play), no_play - 1)), budget);
  // Under test, small puzzles too get several rounds, and tables that stop short.
  for (Work work = options.tuning.force_growing_store ? 1 : first_round;; work *= round_growth) {
    const std::optional<Attempt> result = race.run(estimator.grown(2 * work), work);
    if (!result) continue;
    if (result->path.empty()) return std::nullopt;
    Route route = lowered.route_through(result->path, options.memory_bytes);
    if (route.cost != result->at_least || !lowered.is_goal(route.play.steps.back().state))
      throw InternalError("the interpreter does not bear a shortest route out");
    return route;
  }
}

double survey_rules(const native::Game& game, const native::Options& options, const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered({game, nullptr}, options);
  const std::unique_ptr<Puzzle> puzzle = grounded(lowered, deadline);
  return std::min(states_of(Pieces(*puzzle, false).all, puzzle->variables),
                  states_of(Pieces(*puzzle, true).all, puzzle->variables));
}

}  // namespace pagoda::route
