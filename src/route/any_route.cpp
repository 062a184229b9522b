// No one tactic suits every puzzle, so all take turns, each round with twice the work.
#include "route/estimate/estimator.hpp"
#include "route/route.hpp"
#include "route/search/greedy.hpp"

namespace pagoda::route {
namespace {

using Ties = Tactic::Ties;

constexpr Work work_to_try_grounding = 150e3;
constexpr Work first_turn = 2e3;
constexpr Work turn_worth_compiling = 100e3;
constexpr Work longest_turn = 2.5e6;
constexpr size_t longest_route = 100'000;

constexpr std::array tactics = {
    Tactic{true, 0, Ties::by_chance},
    Tactic{false, 0, Ties::fewest_moves},
    Tactic{true, 1, Ties::most_moves},
    Tactic{false, 1, Ties::by_chance},
};

std::unique_ptr<Puzzle> grounded_if_easy(Lowered& lowered, const Deadline& deadline) try {
  const Enforced enforced(deadline.limited_to(work_to_try_grounding));
  return std::make_unique<Puzzle>(lowered);
} catch (const Unsupported&) {
  deadline.enforce();
  return nullptr;
}

Roam take_turns(Terrain& terrain, const std::vector<Packed>& starts, Work work, unsigned round,
                native::Budget& budget) {
  for (const Tactic& tactic : tactics) {
    try {
      Roam result = roam(terrain, starts, tactic, work, round, budget);
      if (!result.path.empty()) result.path = shortened(terrain, result.path);
      if (result.saw_all || !result.path.empty()) return result;
    } catch (const native::OutOfMemory&) {
      continue;  // another may need less
    }
  }
  return {};
}

}  // namespace

std::optional<evidence::Trace> any_route(const Problem& problem, const native::Options& options,
                                         const Deadline& deadline) {
  const Enforced enforced(deadline);
  Lowered lowered(problem, options);
  const std::vector<Packed> starts = lowered.packed_starts();
  native::Budget budget(options.memory_bytes, options.tuning.huge_pages);
  const std::unique_ptr<Puzzle> puzzle =
      options.tuning.estimates ? grounded_if_easy(lowered, deadline) : nullptr;
  std::optional<Estimator> estimator;
  if (puzzle) estimator.emplace(*puzzle, lowered, budget);
  std::unique_ptr<Terrain> compiled;
  Roam result;
  unsigned round = 0;
  for (Work work = first_turn; work <= longest_turn && result.path.empty() && !result.saw_all;
       work *= 2, ++round) {
    if (puzzle)
      result = take_turns(*grounded_terrain(*puzzle, estimator->grown(work)), starts, work, round, budget);
    if (!result.path.empty() || result.saw_all || (puzzle && work < turn_worth_compiling)) continue;
    if (!compiled) compiled = compiled_terrain(lowered, deadline);
    result = take_turns(*compiled, starts, puzzle ? work / 4 : work, round, budget);
  }
  if (result.path.empty() || result.path.size() > longest_route) return std::nullopt;
  try {
    return lowered.route_through(result.path, options.memory_bytes).play;
  } catch (const model::Fault&) {
    return std::nullopt;  // it is for the search of the graph to report
  }
}

}  // namespace pagoda::route
