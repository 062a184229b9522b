// The claims that give every position a value: `losing iff` and `grundy`.
#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "search/forms/forms.hpp"
#include "search/games/solved_game.hpp"
#include "search/graph/paths.hpp"

namespace pagoda::search {
namespace {

using native::Worth;

std::string outcome_text(Outcome outcome) {
  if (outcome == Outcome::draw) return "the position is drawn";
  return outcome == Outcome::win ? "the player to move wins" : "the player to move loses";
}

std::string true_value(const SolvedGame& game, Node node) {
  const auto outcome = game.outcome(node);
  if (outcome && outcome != Outcome::win) return outcome_text(*outcome);
  if (!outcome)
    return game.at_least(node, Outcome::win) ? "the player to move does not lose"
                                             : "the player to move cannot win";
  const std::vector<Edge> best = game.best_moves(node);
  if (best.empty()) return "the player to move has won";
  return "the player to move wins by " +
         model::describe(game.graph().spec(), game.graph().action(best.front()));
}

// Beside a window the true values may be hidden, yet the claimed ones contradict each other.
std::optional<evidence::Trace> local_contradiction(const StateGraph& graph, const std::vector<bool>& lost,
                                                   const std::vector<bool>& won) {
  for (Node node = 0; node < graph.size(); ++node) {
    bool all_won = graph.knowledge(node) == Knowledge::complete && !graph.edges(node).empty();
    for (const Edge& edge : graph.edges(node)) {
      const bool flips = across(edge, Outcome::win) == Outcome::loss;
      all_won = all_won && (flips ? won : lost)[edge.target];
      if (lost[node] && (flips ? lost : won)[edge.target]) return graph.trace_to(node, {edge});
    }
    if (won[node] && all_won) return graph.trace_to(node);
  }
  return std::nullopt;
}

InstanceResult interpreted_losing_iff(ClaimCheck& check) {
  const model::Expr& losing = *check.claim().subject;
  const StateGraph graph = check.search().graph(check.product());
  const SolvedGame game(graph);
  std::vector<bool> lost(graph.size());
  std::vector<bool> won(graph.size());
  bool some_decided = false;
  for (Node node = 0; node < graph.size(); ++node) {
    const auto value = check.at(losing, graph, node);
    if (!value) continue;
    (value->truth() ? lost : won)[node] = true;
    const Outcome claimed = value->truth() ? Outcome::loss : Outcome::win;
    some_decided = some_decided || game.at_most(node, claimed);
    if (game.at_least(node, claimed)) continue;
    if (graph.ending(node)) return InstanceResult::refuted_by(graph.trace_to(node));
    const std::string part =
        replay::blame(check.search().interpreter(), losing, NodeStates(graph, node).moment());
    return InstanceResult::refuted_by_search(check.search().covered(graph),
                                             true_value(game, node) + ", yet " + part, graph.trace_to(node));
  }
  if (auto trace = local_contradiction(graph, lost, won))
    return InstanceResult::refuted_by(std::move(*trace));
  InstanceResult result = check.unrefuted(graph, some_decided);
  result.notes = test_losing_measure(check, graph, lost);
  return result;
}

InstanceResult compiled_losing_iff(ClaimCheck& check, native::Solved& solved, const Covered& covered) {
  const evidence::Trace* first = nullptr;
  bool faults = false;
  for (const native::Sighting& sighting : solved.survey().sightings) {
    const std::optional<evidence::Trace>& play = sighting.fault ? sighting.fault : sighting.trace;
    if (!play || (first && first->steps.size() <= play->steps.size())) continue;
    first = &*play;
    faults = sighting.fault.has_value();
  }
  if (first == nullptr)
    return InstanceResult::unrefuted(covered, solved.tally().won + solved.tally().lost > 0,
                                     covered.complete());
  if (faults) return InstanceResult::refuted_by(*first);
  const model::State& state = first->steps.back().state;
  const std::string part = replay::blame(check.search().interpreter(), *check.claim().subject, {&state});
  return InstanceResult::refuted_by_search(
      covered, outcome_text(outcome_of(solved.worth(state)).value()) + ", yet " + part, *first);
}

}  // namespace

InstanceResult decide_losing_iff(ClaimCheck& check) {
  const auto prepare = [&](native::Request& request) {
    const model::ExprPtr& losing = check.claim().subject;
    request.game.track_turn = check.product().turn && check.spec().impartial;
    request.watches = {{.condition = losing, .worths = {Worth::won, Worth::drawn}},
                       {.condition = losing, .negated = true, .worths = {Worth::lost, Worth::drawn}}};
    return !check.product().start;
  };
  return decide_game(check, interpreted_losing_iff, prepare, compiled_losing_iff);
}

InstanceResult decide_grundy(ClaimCheck& check) {
  if (!has_grundy_values(check.spec()))
    throw Unsupported("Grundy values need an impartial game with normal play");
  const model::Expr& subject = *check.claim().subject;
  const StateGraph graph = check.search().graph(check.product());
  const Cycles cycles(graph);
  if (cycles.any()) return InstanceResult::refuted_by(cycles.lasso());
  const auto values = grundy_values(graph, cycles);
  bool some_decided = false;
  for (Node node = 0; node < graph.size(); ++node) {
    const auto claimed = check.at(subject, graph, node);
    const auto& value = values[node];
    if (!claimed || !value) continue;
    some_decided = true;
    if (*claimed == model::Value(int64_t{*value})) continue;
    return InstanceResult::refuted_by_search(check.search().covered(graph),
                                             fmt::format("the Grundy value here is {}, but {} is {}", *value,
                                                         replay::quoted(subject), claimed->number().text()),
                                             graph.trace_to(node));
  }
  return check.unrefuted(graph, some_decided);
}

}  // namespace pagoda::search
