#include "search/commands/large_games.hpp"
#include "search/commands/settling.hpp"
#include "search/commands/solved_values.hpp"
#include "search/forms/forms.hpp"
#include "search/games/solved_game.hpp"
#include "search/positions.hpp"

namespace pagoda::search {
namespace {

using evidence::SolvedStart;
using Appraise = std::function<evidence::SolvedPosition(const model::State&)>;

bool is_worked_out(const model::Spec& spec, const evidence::SolvedPosition& position) {
  if (spec.payoff) return position.value.has_value();
  return position.outcome && (position.distance || position.outcome == model::Outcome::draw);
}

// Gives the position and each of its moves what `appraise` says of them.
void add_position(InstanceSearch& search, const model::State& state, const Appraise& appraise,
                  SolvedStart& result) {
  evidence::SolvedPosition position = appraise(state);
  const auto add_move = [&](const model::Action& action, model::State&& next) {
    evidence::SolvedMove move{action, appraise(next), {}};
    if (move.after.outcome)
      move.outcome = across({.passes_turn = next.turn != state.turn}, *move.after.outcome);
    if (move.outcome == model::Outcome::win) position.winning_moves.push_back(action);
    result.moves.push_back(std::move(move));
    return true;
  };
  result.all_moves =
      search.interpreter().for_each_move(state, add_move, search.table().reach()) == model::Coverage::all;
  result.solution.positions = {std::move(position)};
}

Settling::Attempt attempt_of(const model::Spec& spec, Covered covered, SolvedStart found,
                             SolvedStart& result) {
  using Told = Settling::Told;
  const auto is_known = [&](const evidence::SolvedMove& move) { return is_worked_out(spec, move.after); };
  Told told = found.all_moves && std::ranges::all_of(found.moves, is_known) ? Told::everything : Told::answer;
  if (!is_worked_out(spec, found.solution.positions[0])) told = Told::little;
  return {std::move(covered), told, [found = std::move(found), &result] { result = found; }};
}

Settling::Attempt position_interpreted(InstanceSearch& search, const model::State& position,
                                       SolvedStart& result) {
  const StateGraph graph = search.graph({});
  const Covered covered = search.covered(graph);
  if (covered.fault || covered.stop == Stop::time || graph.knowledge(0) == Knowledge::unexpanded ||
      graph.knowledge(0) == Knowledge::cut_off)
    return {covered};
  const SolvedGame game(graph);
  std::vector<std::optional<uint32_t>> grundy(graph.size());
  if (has_grundy_values(graph.spec())) grundy = grundy_values(graph, Cycles(graph));
  std::optional<ValuedGame> valued;
  if (graph.spec().payoff) valued.emplace(graph);
  SolvedStart found;
  evidence::Solution& tally = found.solution;
  for (Node node = 0; node < graph.size(); ++node) {
    if (const auto outcome = game.outcome(node))
      ++(outcome == Outcome::win ? tally.won : outcome == Outcome::loss ? tally.lost : tally.drawn);
  }
  const auto appraise = [&](const model::State& state) -> evidence::SolvedPosition {
    const Node node = graph.find(state).value();
    evidence::SolvedPosition solved{state, game.outcome(node), game.distance(node), grundy[node], {}};
    if (valued) add_value(graph, *valued, node, solved);
    return solved;
  };
  add_position(search, position, appraise, found);
  return attempt_of(search.spec(), covered, std::move(found), result);
}

// Generated code solves a game whole or not at all, so a first look at a large one is the interpreter's.
std::optional<Settling::Attempt> position_compiled(InstanceSearch& search, const native::Request& request,
                                                   const model::State& position, SolvedStart& result,
                                                   std::optional<PrunedPositions>& pruned) {
  if (request.depth || search.stage().states == Settling::kFirstStates) return std::nullopt;
  std::optional<Labelled> labelled = label_or_prune(
      search, request, search.compiled_options(), [&] { return std::vector{position}; }, pruned);
  if (!labelled)
    return Settling::Attempt{{}, Settling::Told::everything, [&] { result = pruned->solved.front(); }};
  const Covered covered = search.covered(labelled->survey);
  if (covered.stop != Stop::exhausted || covered.fault) return Settling::Attempt{covered};
  native::Solved& solved = labelled->solved.value();
  SolvedStart found{{{}, solved.tally().won, solved.tally().lost, solved.tally().drawn, {}}, {}};
  const auto appraise = [&](const model::State& state) -> evidence::SolvedPosition {
    const native::Solved::Detail detail = solved.detail(state, search.deadline());
    // Beside a window it may not have seen the quickest win.
    evidence::SolvedPosition known{state,
                                   outcome_of(solved.worth(state)),
                                   covered.complete() ? detail.distance : std::nullopt,
                                   has_grundy_values(search.spec()) ? detail.grundy : std::nullopt,
                                   {}};
    if (search.spec().payoff) add_value(search, solved, known);
    return known;
  };
  add_position(search, position, appraise, found);
  return attempt_of(search.spec(), covered, std::move(found), result);
}

}  // namespace

SolvedStart solve_position(const model::InstancePtr& instance, const model::State& position,
                           const Options& options, const Deadline& deadline) {
  constexpr uint64_t kMostBoundlessStates = uint64_t{1} << 24;
  SolvedStart result;
  result.solution.positions.push_back({position, {}, {}, {}, {}});
  std::optional<PrunedPositions> pruned;
  evidence::Exploration exploration =
      Settling(instance, position, options, deadline)
          .run([&](InstanceSearch& search) { return position_interpreted(search, position, result); },
               [&](InstanceSearch& search, const native::Request& request) {
                 return position_compiled(search, request, position, result, pruned);
               },
               kMostBoundlessStates);
  result.solution.exploration = std::move(exploration);
  if (pruned) pruned->describe(result.solution.exploration);
  return result;
}

}  // namespace pagoda::search
