#include "solution/arguments/graph.hpp"

namespace pagoda::solution {
namespace {

using model::Outcome;

constexpr size_t most_nodes = 12000;

// 1 if the move wins for the player who makes it, -1 if it loses, and 0 if that is open.
int worth_of(const Graph::Node& from, const Graph::Node& to, bool keeps_turn) {
  if (!to.outcome || *to.outcome == Outcome::draw) return 0;
  const bool moves_again = keeps_turn && from.state.turn == to.state.turn;
  return (*to.outcome == Outcome::win) == moves_again ? 1 : -1;
}

bool has_turns(const Graph& graph) { return graph.instance->spec->has_extra_turns; }

void label(Graph& graph) {
  for (size_t plies = 1, labelled = 1; labelled > 0; ++plies) {
    labelled = 0;
    for (Graph::Node& node : graph.nodes) {
      if (node.outcome) continue;
      spend(0.1 * static_cast<Work>(node.moves.size()));
      int best = -1;
      for (const auto& [action, next] : node.moves)
        best = std::max(
            best, graph.nodes[next].plies < plies ? worth_of(node, graph.nodes[next], has_turns(graph)) : 0);
      if (best == 0) continue;
      node.outcome = best > 0 ? Outcome::win : Outcome::loss;
      node.plies = plies;
      ++labelled;
    }
  }
}

}  // namespace

std::optional<Graph> graph_of(const model::InstancePtr& instance, const model::Claim& claim, bool keeps_turn,
                              const Deadline& deadline) {
  const model::Spec& spec = *instance->spec;
  model::Interpreter interpreter(instance, deadline);
  Graph graph{instance, {}};
  std::map<model::State, size_t> places;
  const auto place_of = [&](model::State state, size_t depth) {
    if (spec.impartial && !keeps_turn && !spec.has_extra_turns) state.turn = 0;
    const auto [place, is_new] = places.emplace(state, graph.nodes.size());
    if (is_new) graph.nodes.push_back({std::move(state), depth});
    return place->second;
  };
  const model::Reach whole{.ignore_finite_windows = true};
  try {
    const auto add_start = [&](const model::State& start) { return place_of(start, 0) < most_nodes; };
    graph.has_all_starts = interpreter.for_each_start(add_start, whole, claim.from) == model::Coverage::all;
    graph.starts = graph.nodes.size();
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      const Graph::Node from = graph.nodes[i];
      const auto add = [&](const model::Action& action, model::State&& next) {
        const size_t place = place_of(std::move(next), from.depth + 1);
        graph.nodes[i].moves.emplace_back(action, place);
        return graph.nodes.size() < most_nodes;
      };
      if (interpreter.for_each_move(from.state, add, whole) != model::Coverage::all) return std::nullopt;
      if (!spec.players || !graph.nodes[i].moves.empty()) continue;
      const auto declared = interpreter.declared_outcome(from.state);
      graph.nodes[i].outcome = declared ? *declared : interpreter.stuck_outcome(from.state);
    }
    if (spec.players) label(graph);
  } catch (const std::runtime_error&) {
    return std::nullopt;  // it takes too long, or the rules fault beyond what the claim needs
  }
  return graph;
}

const std::pair<model::Action, size_t>& best_move(const Graph& graph, const Graph::Node& node) {
  return *std::ranges::max_element(node.moves, {}, [&](const auto& move) {
    const int worth = worth_of(node, graph.nodes[move.second], has_turns(graph));
    return std::pair(worth, -worth * static_cast<int64_t>(graph.nodes[move.second].plies));
  });
}

}  // namespace pagoda::solution
