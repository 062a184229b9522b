// The claims that give every position a value: `losing iff` and `grundy`.
#include <fmt/core.h>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "search/compiled_game.hpp"
#include "search/cycles.hpp"
#include "search/hints.hpp"
#include "search/solved_game.hpp"

namespace pagoda::search {
namespace {

using model::Outcome;

std::string true_value(const SolvedGame& game, Node node) {
  const auto outcome = game.outcome(node);
  if (outcome == Outcome::draw) return "the position is drawn";
  if (outcome == Outcome::loss) return "the player to move loses";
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
      all_won = all_won && won[edge.target];
      if (!lost[node] || !lost[edge.target]) continue;
      evidence::Trace trace = graph.trace_to(node);
      graph.extend(trace, edge);
      return trace;
    }
    if (won[node] && all_won) return graph.trace_to(node);
  }
  return std::nullopt;
}

Ruling interpreted_losing_iff(Inquiry& inquiry) {
  const model::Expr& losing = *inquiry.claim().subject;
  const StateGraph graph = inquiry.site().graph(inquiry.product());
  const SolvedGame game(graph);
  std::vector<bool> lost(graph.size());
  std::vector<bool> won(graph.size());
  bool some_decided = false;
  for (Node node = 0; node < graph.size(); ++node) {
    const auto value = inquiry.at(losing, graph, node);
    if (!value) continue;
    (value->truth() ? lost : won)[node] = true;
    const Outcome claimed = value->truth() ? Outcome::loss : Outcome::win;
    some_decided = some_decided || game.at_most(node, claimed);
    if (game.at_least(node, claimed)) continue;
    if (graph.ending(node)) return Ruling::refuted_by(graph.trace_to(node));
    const std::string part = replay::blame(inquiry.site().interpreter(), losing, Scene(graph, node).moment());
    return Ruling::refuted_by_search(inquiry.site().covered(graph), true_value(game, node) + ", yet " + part,
                                     graph.trace_to(node));
  }
  if (auto trace = local_contradiction(graph, lost, won)) return Ruling::refuted_by(std::move(*trace));
  Ruling ruling = Ruling::unrefuted(inquiry.site().covered(graph), some_decided,
                                    graph.complete() && inquiry.could_always_tell());
  ruling.notes = test_losing_measure(inquiry, graph, lost);
  return ruling;
}

}  // namespace

Ruling rule_on_losing_iff(Inquiry& inquiry) {
  return rule_on_game(inquiry, interpreted_losing_iff, compiled_losing_iff);
}

Ruling rule_on_grundy(Inquiry& inquiry) {
  if (!has_grundy_values(inquiry.spec()))
    throw Unsupported("Grundy values need an impartial game with normal play");
  const model::Expr& subject = *inquiry.claim().subject;
  const StateGraph graph = inquiry.site().graph(inquiry.product());
  const Cycles cycles(graph);
  if (cycles.first_on_cycle()) return Ruling::refuted_by(cycles.lasso());
  const auto values = grundy_values(graph, cycles);
  bool some_decided = false;
  for (Node node = 0; node < graph.size(); ++node) {
    const auto claimed = inquiry.at(subject, graph, node);
    const auto& value = values[node];
    if (!claimed || !value) continue;
    some_decided = true;
    if (*claimed == model::Value(int64_t{*value})) continue;
    return Ruling::refuted_by_search(inquiry.site().covered(graph),
                                     fmt::format("the Grundy value here is {}, but {} is {}", *value,
                                                 replay::quoted(subject), claimed->number().text()),
                                     graph.trace_to(node));
  }
  return Ruling::unrefuted(inquiry.site().covered(graph), some_decided,
                           graph.complete() && inquiry.could_always_tell());
}

}  // namespace pagoda::search
