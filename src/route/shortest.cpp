// Rounds of search, each with more work than the last, and with tables that cost about as much as it does.
#include "route/estimate/estimator.hpp"
#include "route/route.hpp"
#include "route/search/greedy.hpp"
#include "route/search/optimal.hpp"
#include "support/lists.hpp"

namespace pagoda::route {
namespace {

constexpr Work work_to_ground = 3e6;
constexpr Work work_to_survey = 500e3;
constexpr Work first_round = 1500;
constexpr Work round_worth_a_guess = 40e3;
constexpr double round_growth = 1.5;
constexpr double tables_for_a_round = 2.5;  // about what all rounds so far have had
constexpr double share_of_the_runner_up = 0.1;

std::unique_ptr<Puzzle> grounded(Lowered& lowered, Work work, const Deadline& deadline) try {
  const Enforced enforced(deadline.limited_to(work));
  return std::make_unique<Puzzle>(lowered);
} catch (const OutOfTime&) {
  deadline.enforce();
  throw Unsupported("the rules are too large to ground");
}

// IDA* is quicker for each state, but only A* sees that plays meet. Whichever has ruled more out leads. A
// greedy search may come on a good play first, which leaves only cheaper ones to be ruled out.
class Race {
 public:
  Race(const Puzzle& puzzle, Cost most, native::Budget& budget)
      : puzzle_(puzzle),
        most_(most),
        budget_(budget),
        runners_{{{ida_star(puzzle)}, {a_star(puzzle, budget)}}} {}

  // None while it is open. The path is empty if no play is cheap enough.
  std::optional<Attempt> run(const Estimate& estimate, Work work) {
    if (work >= round_worth_a_guess) guess(estimate, work * share_of_the_runner_up);
    const auto rank = [](const Runner& runner) {
      return std::pair(runner.search != nullptr, runner.at_least);
    };
    const Runner* const leader = &*std::ranges::max_element(runners_, {}, rank);
    if (!leader->search) throw native::OutOfMemory();
    for (Runner& runner : runners_) {
      const Attempt attempt =
          runner.run(estimate, most_, &runner == leader ? work : work * share_of_the_runner_up);
      if (!attempt.path.empty()) return attempt;
      if (attempt.at_least == no_play) return guessed_;
    }
    return std::nullopt;
  }

 private:
  struct Runner {
    std::unique_ptr<OptimalSearch> search;  // null once it cannot go on
    Cost at_least = 0;

    Attempt run(const Estimate& estimate, Cost most, Work work) {
      try {
        Attempt attempt = search ? search->run(estimate, most, work) : Attempt{};
        at_least = attempt.at_least;
        return attempt;
      } catch (const OutOfTime&) {
        throw;
      } catch (const Unsupported&) {
        search.reset();
      } catch (const native::OutOfMemory&) {
        search.reset();
      }
      return {};
    }
  };

  void guess(const Estimate& estimate, Work work) {
    if (std::ranges::any_of(puzzle_.operators, [](const Operator& move) { return move.cost != 1; })) return;
    const std::vector<Packed> starts =
        mapped(puzzle_.starts, [&](const State& start) { return puzzle_.packed(start.data()); });
    Roam found = roam(*grounded_terrain(puzzle_, estimate), starts, tactics[guesses_ % tactics.size()], work,
                      guesses_, budget_);
    ++guesses_;
    // A start that is a goal was found in the first round.
    if (found.path.size() < 2 || found.path.size() - 1 > most_) return;
    guessed_ = {static_cast<Cost>(found.path.size() - 1), std::move(found.path)};
    most_ = guessed_.at_least - 1;
  }

  const Puzzle& puzzle_;
  Cost most_;
  native::Budget& budget_;
  std::array<Runner, 2> runners_;
  unsigned guesses_ = 0;
  Attempt guessed_;
};

}  // namespace

std::optional<Route> shortest_route(const Problem& problem, std::optional<uint64_t> most,
                                    const native::Options& options, const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered(problem, options);
  const std::unique_ptr<Puzzle> puzzle = grounded(lowered, work_to_ground, deadline);
  // The search of the graph runs beside this one.
  native::Budget for_tables(options.memory_bytes / 3, options.tuning.huge_pages);
  native::Budget budget(options.memory_bytes / 3, options.tuning.huge_pages);
  Estimator estimator(*puzzle, lowered, for_tables);
  Race race(*puzzle, static_cast<Cost>(std::min<uint64_t>(most.value_or(no_play), no_play - 1)), budget);
  // Under test, small puzzles too get several rounds, and tables that stop short.
  for (Work work = options.tuning.force_growing_store ? 1 : first_round;; work *= round_growth) {
    const Estimate& estimate =
        estimator.grown(options.tuning.force_growing_store ? work / 8 : tables_for_a_round * work);
    const std::optional<Attempt> result = race.run(estimate, work);
    if (!result) continue;
    if (result->path.empty()) return std::nullopt;
    audit_play(*puzzle, estimate, result->path);
    Route route = lowered.route_through(result->path, options.memory_bytes);
    if (route.cost != result->at_least || !lowered.is_goal(route.play.steps.back().state))
      throw InternalError("the interpreter does not bear a shortest route out");
    return route;
  }
}

double survey_rules(const native::Game& game, const native::Options& options, const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered({game, nullptr}, options);
  const std::unique_ptr<Puzzle> puzzle = grounded(lowered, work_to_survey, deadline);
  return std::min(states_of(Pieces(*puzzle, false).all, puzzle->variables),
                  states_of(Pieces(*puzzle, true).all, puzzle->variables));
}

}  // namespace pagoda::route
