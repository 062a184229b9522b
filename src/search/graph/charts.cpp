#include "search/graph/charts.hpp"

#include "native/store/memory.hpp"

namespace pagoda::search {

using native::Chart;

Chart chart_of(const StateGraph& graph, const model::ExprPtr& goal) {
  Chart chart;
  chart.start_count = graph.start_count();
  chart.state = [&graph](Node node) { return graph.state(node); };
  chart.targets.reserve(graph.edge_count());
  const model::State first = graph.size() > 0 ? graph.state(0) : model::State();
  for (Node node = 0; node < graph.size(); ++node) {
    Chart::Place& place = chart.places.emplace_back();
    place.hides_moves = graph.knowledge(node) != Knowledge::complete;
    place.is_cut_off = graph.knowledge(node) == Knowledge::cut_off;
    for (const Edge& edge : graph.edges(node)) chart.targets.push_back(edge.target);
    chart.edge_begins.push_back(chart.targets.size());
    if (!goal) continue;
    try {
      const model::State state = graph.state(node);
      const model::State start = graph.product().start ? graph.start_state(node) : first;
      place.is_goal = graph.table().interpreter().holds(goal, {&state, nullptr, &start});
    } catch (const model::Fault&) {
      place.goal_faults = true;
    }
  }
  return chart;
}

std::vector<Node> shortest_path(const native::Chart& chart, const std::function<bool(Node)>& may_begin,
                                const std::function<bool(Node)>& is_wanted) {
  constexpr Work kFollowedMove = 0.02;
  std::vector<Node> parent(chart.size(), chart.size());
  std::vector<Node> queue;
  for (Node start = 0; start < chart.start_count; ++start) {
    if (may_begin(start)) queue.push_back(parent[start] = start);
  }
  for (size_t next = 0; next < queue.size(); ++next) {
    const Node node = queue[next];
    if (is_wanted(node)) {
      std::vector<Node> path{node};
      while (parent[path.back()] != path.back()) path.push_back(parent[path.back()]);
      return {path.rbegin(), path.rend()};
    }
    if (chart.places[node].is_goal || chart.places[node].goal_faults) continue;
    spend(kFollowedMove * static_cast<Work>(1 + chart.successors(node).size()));
    for (const Node target : chart.successors(node)) {
      if (parent[target] != chart.size()) continue;
      parent[target] = node;
      queue.push_back(target);
    }
  }
  return {};
}

ChartedMoves moves_from(InstanceSearch& search, const Chart& chart, Node node) {
  std::map<model::State, Node> targets;
  for (const Node target : chart.successors(node)) targets[chart.state(target)] = target;
  ChartedMoves moves;
  const auto keep = [&](const model::Action& action, model::State&& next) {
    const auto target = targets.find(next);
    if (target == targets.end()) throw InternalError("the search missed a move");
    moves.emplace_back(action, target->second);
    return moves.size() < chart.successors(node).size();
  };
  if (!targets.empty()) search.interpreter().for_each_move(chart.state(node), keep, search.table().reach());
  return moves;
}

evidence::Trace play_along(InstanceSearch& search, const Chart& chart, const std::vector<Node>& path) {
  evidence::Trace trace{search.parameters(), {{std::nullopt, chart.state(path[0])}}};
  for (size_t step = 1; step < path.size(); ++step) {
    const ChartedMoves moves = moves_from(search, chart, path[step - 1]);
    const auto move = std::ranges::find(moves, path[step], &ChartedMoves::value_type::second);
    if (move == moves.end()) throw InternalError("the search made a move that is not legal");
    native::append_step(trace, {move->first, chart.state(path[step])}, search.options().memory_bytes);
  }
  return trace;
}

}  // namespace pagoda::search
