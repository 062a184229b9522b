#include <algorithm>

#include "native/store/memory.hpp"
#include "search/commands.hpp"
#include "search/commands/exploration.hpp"
#include "search/commands/large_games.hpp"
#include "search/commands/solved_values.hpp"
#include "search/forms/forms.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::search {
namespace {

using evidence::Solution;
using evidence::SolvedPosition;

constexpr uint64_t kFirstSolvedStates = 32'768;
constexpr size_t kStartsListed = 20;  // of a game too large to list whole
// Distances and Grundy values cost several times what outcomes do. A single start's are worth more.
constexpr uint64_t kMostDetailedStates = 100'000;
constexpr uint64_t kMostDetailedStatesForOneStart = 4'000'000;

bool deserves_detail(const Covered& covered) {
  return covered.states() <=
         (covered.by_depth.front() == 1 ? kMostDetailedStatesForOneStart : kMostDetailedStates);
}

Covered solve_interpreted(InstanceSearch& search, size_t most_positions, Solution& result) {
  const StateGraph graph = search.graph({});
  Covered covered = search.covered(graph);
  // With nothing to fall back on, the count of states is still worth telling.
  if (covered.stop == Stop::time && result.won + result.lost + result.drawn == 0) return covered;
  const SolvedGame game(graph);
  const size_t room =
      graph.size() == 0 ? 0 : native::most_steps(graph.state(0), search.options().memory_bytes);
  const bool lists_all = covered.states() <= std::min(most_positions, room);
  const bool detailed = lists_all || deserves_detail(covered);
  std::vector<std::optional<uint32_t>> grundy(graph.size());
  if (detailed && has_grundy_values(graph.spec())) grundy = grundy_values(graph, Cycles(graph));
  std::optional<ValuedGame> valued;
  if (graph.spec().payoff) valued.emplace(graph);

  Solution solution;  // an earlier stage's stands if this one is cut short
  for (Node node = 0; node < graph.size(); ++node) {
    if (graph.knowledge(node) == Knowledge::cut_off) continue;
    const auto outcome = game.outcome(node);
    if (outcome)
      ++(outcome == Outcome::win ? solution.won : outcome == Outcome::loss ? solution.lost : solution.drawn);
    const bool is_start = node < graph.start_count();
    if (!lists_all && (!is_start || solution.positions.size() >= std::min(kStartsListed, most_positions)))
      continue;
    SolvedPosition position{graph.state(node), outcome, detailed ? game.distance(node) : std::nullopt,
                            grundy[node],      {},      is_start};
    for (const Edge& edge : graph.edges(node)) {
      if (game.outcome_of(edge) == Outcome::win) position.winning_moves.push_back(graph.action(edge));
    }
    if (valued) add_value(graph, *valued, node, position);
    solution.positions.push_back(std::move(position));
  }
  result = std::move(solution);
  return covered;
}

SolvedPosition solved_start(InstanceSearch& search, native::Solved& solved, const model::State& start,
                            bool detailed) {
  SolvedPosition position{start, outcome_of(solved.worth(start)), {}, {}, {}, true};
  if (detailed && !has_grundy_values(search.spec())) {
    position.distance = solved.distance(start, search.deadline());
  } else if (detailed) {
    const native::Solved::Detail detail = solved.detail(start, search.deadline());
    position.distance = detail.distance;
    position.grundy = detail.grundy;
  }
  const auto keep_if_winning = [&](const model::Action& action, model::State&& next) {
    if (solved.worth(next) == (next.turn == start.turn ? native::Worth::won : native::Worth::lost))
      position.winning_moves.push_back(action);
    return true;
  };
  search.interpreter().for_each_move(start, keep_if_winning, search.table().reach());
  if (search.spec().payoff && solved.survey().reduction.empty()) add_value(search, solved, position);
  return position;
}

std::vector<model::State> listed_starts(InstanceSearch& search, size_t most) {
  std::vector<model::State> starts;
  const auto list = [&](const model::State& start) {
    if (starts.size() >= most) return false;
    if (search.interpreter().within_windows(start, search.table().reach())) starts.push_back(start);
    return true;
  };
  model::Interpreter(search.interpreter().shared_instance()).for_each_start(list);
  return starts;
}

// None if the interpreter has to do it, as it does wherever every position is to be listed.
std::optional<Covered> solve_compiled(InstanceSearch& search, size_t most_positions, Solution& result,
                                      std::optional<PrunedPositions>& pruned) {
  const native::Request request = search.compiled_request({});
  if (request.depth) return std::nullopt;
  const auto starts = [&] { return listed_starts(search, std::min(kStartsListed, most_positions)); };
  std::optional<Labelled> labelled =
      label_or_prune(search, request, search.compiled_options(true), starts, pruned);
  if (!labelled) {
    result = {};
    for (const evidence::SolvedStart& start : pruned->solved)
      append(result.positions, start.solution.positions);
    return Covered();
  }
  const Covered covered = search.covered(labelled->survey);
  if (covered.stop != Stop::exhausted || covered.fault) {
    result = {};
    return covered;
  }
  if (covered.states() <= most_positions && covered.reduction.empty()) return std::nullopt;
  native::Solved& solved = labelled->solved.value();
  Solution solution{{}, solved.tally().won, solved.tally().lost, solved.tally().drawn, {}};
  for (const model::State& start : starts())
    solution.positions.push_back(solved_start(search, solved, start, deserves_detail(covered)));
  result = std::move(solution);
  return covered;
}

}  // namespace

std::vector<Solution> solve(const model::SpecPtr& spec, const model::Settings& settings,
                            size_t most_positions, const Options& options, const Deadline& deadline) {
  if (!spec->players) {
    throw InputError(spec->source->path +
                     " has no players: give the puzzle's goal with --goal, or declare `players A, B`");
  }
  Explorer explorer(spec, settings, options, deadline);
  std::vector<Solution> results;
  for (evidence::Exploration& faulty : explorer.faulty_instances())
    results.push_back({std::move(faulty), 0, 0, 0, {}});
  for (const model::InstancePtr& instance : explorer.instances()) {
    Solution solution;
    std::optional<PrunedPositions> pruned;
    const auto attempt = [&](InstanceSearch& search) {
      std::optional<Covered> covered;
      search.run(
          [&] { covered = solve_interpreted(search, most_positions, solution); },
          [&] { return (covered = solve_compiled(search, most_positions, solution, pruned)).has_value(); });
      return covered.value();
    };
    evidence::Exploration exploration = explorer.take(instance, {kFirstSolvedStates}, attempt);
    solution.exploration = std::move(exploration);
    if (pruned) pruned->describe(solution.exploration);
    results.push_back(std::move(solution));
    if (deadline.expired() && results.back().exploration.hit_limit) break;
  }
  return results;
}

}  // namespace pagoda::search
