#include <algorithm>

#include "search/census.hpp"
#include "search/commands.hpp"
#include "search/solved_game.hpp"

namespace pagoda::search {
namespace {

using evidence::Solution;
using evidence::SolvedPosition;
using model::Outcome;

constexpr uint64_t kFirstSolvedStates = 32'768;
constexpr size_t kStartsListed = 20;  // of a game too large to list whole
// Distances and Grundy values cost several times what outcomes do. A single start's are worth more.
constexpr uint64_t kMostDetailedStates = 100'000;
constexpr uint64_t kMostDetailedStatesForOneStart = 4'000'000;

bool deserves_detail(const Covered& covered) {
  return covered.states() <=
         (covered.by_depth.front() == 1 ? kMostDetailedStatesForOneStart : kMostDetailedStates);
}

Covered solve_interpreted(Site& site, size_t most_positions, Solution& solution) {
  const StateGraph graph = site.graph({});
  const Covered covered = site.covered(graph);
  const SolvedGame game(graph);
  const bool lists_all = covered.states() <= most_positions;
  const bool detailed = lists_all || deserves_detail(covered);
  std::vector<std::optional<uint32_t>> grundy(graph.size());
  if (detailed && has_grundy_values(graph.spec())) grundy = grundy_values(graph);

  solution = {};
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
      if (game.outcome(edge.target) == Outcome::loss) position.winning_moves.push_back(graph.action(edge));
    }
    solution.positions.push_back(std::move(position));
  }
  return covered;
}

std::optional<Outcome> outcome_of(native::Worth worth) {
  if (worth == native::Worth::hidden) return std::nullopt;
  if (worth == native::Worth::drawn) return Outcome::draw;
  return worth == native::Worth::won ? Outcome::win : Outcome::loss;
}

SolvedPosition solved_start(Site& site, native::Solved& solved, const model::State& start, bool detailed) {
  SolvedPosition position{start, outcome_of(solved.worth(start)), {}, {}, {}, true};
  if (detailed) {
    const native::Solved::Detail detail = solved.detail(start, site.deadline());
    position.distance = detail.distance;
    if (has_grundy_values(site.spec())) position.grundy = detail.grundy;
  }
  const auto keep_if_winning = [&](const model::Action& action, model::State&& next) {
    if (solved.worth(next) == native::Worth::lost) position.winning_moves.push_back(action);
    return true;
  };
  site.interpreter().for_each_move(start, keep_if_winning, site.table().reach());
  return position;
}

// None if the interpreter has to do it, as it does wherever every position is to be listed.
std::optional<Covered> solve_compiled(Site& site, size_t most_positions, Solution& solution) {
  const native::Request request = site.compiled_request({});
  if (request.depth) return std::nullopt;
  native::Solved solved(request, site.compiled_options(true), site.deadline());
  const Covered covered = Site::covered(solved.survey());
  solution = {};
  if (covered.stop != Stop::exhausted || covered.fault) return covered;
  if (covered.states() <= most_positions && covered.reduction.empty()) return std::nullopt;
  solution.won = solved.tally().won;
  solution.lost = solved.tally().lost;
  solution.drawn = solved.tally().drawn;
  const size_t listed = std::min(kStartsListed, most_positions);
  const auto list = [&](const model::State& start) {
    if (solution.positions.size() >= listed) return false;
    if (site.interpreter().within_windows(start, site.table().reach())) {
      solution.positions.push_back(solved_start(site, solved, start, deserves_detail(covered)));
    }
    return true;
  };
  model::Interpreter(site.interpreter().shared_instance(), site.deadline()).for_each_start(list);
  return covered;
}

}  // namespace

std::vector<Solution> solve(const model::SpecPtr& spec, const model::Settings& settings,
                            size_t most_positions, const Options& options, const Deadline& deadline) {
  if (!spec->players) {
    throw InputError(spec->source->path +
                     " has no players, so it cannot be solved: declare `players A, B`, or count a puzzle's "
                     "states with `pagoda explore`");
  }
  Census census(spec, settings, options, deadline);
  std::vector<Solution> results;
  for (evidence::Exploration& faulty : census.faulty_instances())
    results.push_back({std::move(faulty), 0, 0, 0, {}});
  for (const model::InstancePtr& instance : census.instances()) {
    Solution solution;
    const auto search = [&](Site& site) {
      std::optional<Covered> covered;
      site.run([&] { covered = solve_interpreted(site, most_positions, solution); },
               [&] { return (covered = solve_compiled(site, most_positions, solution)).has_value(); });
      return covered.value();
    };
    evidence::Exploration exploration = census.take(instance, {kFirstSolvedStates}, search);
    solution.exploration = std::move(exploration);
    results.push_back(std::move(solution));
    if (deadline.expired() && results.back().exploration.hit_limit) break;
  }
  return results;
}

}  // namespace pagoda::search
