#include "model/cost.hpp"
#include "model/inspect.hpp"
#include "search/commands/settling.hpp"
#include "search/figures/figures.hpp"
#include "search/games/goal_distances.hpp"
#include "search/graph/charts.hpp"
#include "search/positions.hpp"
#include "search/shortcuts/routes.hpp"

namespace pagoda::search {
namespace {

using evidence::SolvedPuzzle;

// Says what one chart shows.
class PuzzleReader {
 public:
  PuzzleReader(InstanceSearch& search, const native::Chart& chart, size_t listed)
      : search_(search), chart_(chart), distances_(chart), listed_(std::max<size_t>(listed, 1)) {}

  Settling::Attempt attempt(const Covered& covered, SolvedPuzzle& result) {
    SolvedPuzzle found;
    const Lists states = tally(chart_.size(), found.states);
    const Lists starts = tally(chart_.start_count, found.starts);
    for (const native::Chart::Place& place : chart_.places) found.faulty_goals += place.goal_faults ? 1 : 0;
    std::vector<Node> asked;
    for (const Lists* lists : {&states, &starts}) {
      for (const std::vector<Node>* nodes : {&lists->first, &lists->farthest, &lists->dead})
        append(asked, *nodes);
    }
    const bool has_one_start = chart_.start_count == 1;
    const auto moves = has_one_start ? moves_from(search_, chart_, 0) : ChartedMoves();
    for (const auto& [action, node] : moves) asked.push_back(node);
    const std::map<Node, evidence::Remoteness> remoteness = distances_.remoteness(asked);
    const auto look_up = [&](Node node) { return remoteness.at(node); };
    for (const auto& [lists, into] : {std::pair(&states, &found.states), std::pair(&starts, &found.starts)}) {
      into->first = mapped(lists->first, look_up);
      into->farthest = mapped(lists->farthest, look_up);
      into->dead = mapped(lists->dead, look_up);
    }
    for (const auto& [action, node] : moves) found.moves.push_back({action, look_up(node)});
    if (!starts.farthest.empty())
      found.solution = play_along(search_, chart_, distances_.shortest_solution(starts.farthest[0]));
    if (const std::vector<Node> path = distances_.shortest_blunder(); !path.empty())
      found.blunder = play_along(search_, chart_, path);

    using Told = Settling::Told;
    Told told = Told::little;
    if (has_one_start && !starts.first.empty() && look_up(0).all_solutions) {
      const auto is_exact = [](const evidence::PuzzleMove& move) { return move.after.all_solutions; };
      told = std::ranges::all_of(found.moves, is_exact) ? Told::all_moves : Told::answer;
    }
    return {covered, told, [found = std::move(found), &result] { result = found; }};
  }

 private:
  struct Lists {
    std::vector<Node> first;
    std::vector<Node> farthest;
    std::vector<Node> dead;
  };

  // A start is counted even if it is cut off.
  Lists tally(Node end, evidence::Reachability& counts) const {
    Lists lists;
    const auto list = [&](std::vector<Node>& nodes, Node node) {
      if (nodes.size() < listed_) nodes.push_back(node);
    };
    for (Node node = 0; node < end; ++node) {
      if (chart_.places[node].is_cut_off && node >= chart_.start_count) continue;
      list(lists.first, node);
      const std::optional<uint64_t> distance = distances_.distance(node);
      const std::optional<uint64_t> least = distances_.at_least(node);
      counts.is_exact = counts.is_exact && distance == least;
      ++(distance ? counts.solvable : least ? counts.unknown : counts.dead_ends);
      if (!least) list(lists.dead, node);
      if (!distance) continue;
      if (*distance >= counts.by_distance.size()) {
        counts.by_distance.resize(*distance + 1);
        lists.farthest.clear();
      }
      ++counts.by_distance[*distance];
      if (*distance + 1 == counts.by_distance.size()) list(lists.farthest, node);
    }
    return lists;
  }

  InstanceSearch& search_;
  const native::Chart& chart_;
  GoalDistances distances_;
  size_t listed_;
};

// None where the goal faults, as a claim about the cost would be refuted there.
Figure cheapest_way(const StateGraph& graph, const model::ExprPtr& goal) try {
  return least_cost(graph, goal);
} catch (const ClaimFault&) {
  return {};
}

// What a shortest play from the one start adds to a graph that did not get as far.
void add_solution(SolvedPuzzle& result, evidence::Trace play) {
  const uint64_t moves = play.steps.size() - 1;
  const auto solved = [](evidence::Remoteness& remote, uint64_t distance) {
    if (!remote.is_exact()) remote = {remote.state, distance, distance, "1"};
  };
  evidence::Reachability& starts = result.starts;
  solved(starts.first[0], moves);
  starts = {.solvable = 1,
            .by_distance = std::vector<uint64_t>(moves + 1),
            .first = starts.first,
            .farthest = starts.first,
            .dead = {}};
  starts.by_distance.back() = 1;
  if (result.states.solvable == 0) {
    result.states.solvable = 1;
    --result.states.unknown;
  }
  for (evidence::PuzzleMove& move : result.moves) {
    if (moves == 0) break;
    if (move.action == play.steps[1].action) solved(move.after, moves - 1);
    if (move.after.at_least) move.after.at_least = std::max(*move.after.at_least, moves - 1);
  }
  result.solution = std::move(play);
}

}  // namespace

SolvedPuzzle solve_puzzle(const model::InstancePtr& instance, const std::optional<model::State>& position,
                          const model::ExprPtr& goal, size_t listed, const Options& options,
                          const Deadline& deadline) {
  SolvedPuzzle result;
  const auto read = [&](InstanceSearch& search, const Covered& covered, const native::Chart& chart) {
    if (chart.start_count > 1 && model::reads_of(search.spec(), goal).start)
      throw InputError("a goal that reads `start(...)` needs a single start; give one with --start");
    return PuzzleReader(search, chart, listed).attempt(covered, result);
  };
  const auto interpreted = [&](InstanceSearch& search) -> Settling::Attempt {
    const bool has_costs = model::has_costs(search.spec());
    const StateGraph graph = search.graph({.start = has_costs && model::reads_of(search.spec(), goal).start});
    const Covered covered = search.covered(graph);
    if (covered.fault || covered.stop == Stop::time) return {covered};
    Settling::Attempt attempt = read(search, covered, chart_of(graph, goal));
    if (!has_costs) return attempt;
    attempt.keep = [keep = attempt.keep, way = cheapest_way(graph, goal), &result] {
      keep();
      if (way.play) result.cheapest = {*way.play, way.at_most.value(), way.known().has_value()};
    };
    return attempt;
  };
  const auto compiled = [&](InstanceSearch& search,
                            const native::Request& request) -> std::optional<Settling::Attempt> {
    if (model::has_costs(search.spec())) return std::nullopt;
    const auto [survey, chart] = native::chart(request, goal, search.compiled_options(), search.deadline());
    const Covered covered = search.covered(survey);
    return chart ? read(search, covered, *chart) : Settling::Attempt{covered};
  };
  const auto bypass = [&](const model::InstancePtr& bare) {
    if (result.starts.count() != 1) return false;
    std::optional<route::Route> shortest = shortest_play(bare, goal, false, options, deadline);
    if (!shortest) return false;
    add_solution(result, std::move(shortest->play));
    if (!model::has_costs(*bare->spec)) return true;
    const std::optional<route::Route> cheapest = shortest_play(bare, goal, true, options, deadline);
    if (cheapest) result.cheapest = {cheapest->play, static_cast<int64_t>(cheapest->cost), true};
    return cheapest.has_value();
  };
  evidence::Exploration exploration = Settling(instance, position, options, deadline)
                                          .run(interpreted, compiled, Settling::kManyStates, bypass);
  result.exploration = std::move(exploration);
  return result;
}

}  // namespace pagoda::search
