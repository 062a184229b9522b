#include "search/figures/figures.hpp"

#include <queue>

#include "model/cost.hpp"
#include "model/faults.hpp"

namespace pagoda::search {
namespace {

using model::Number;

model::Value value_at(const StateGraph& graph, const model::Expr& expr, Node node) try {
  return graph.table().interpreter().evaluate(expr, NodeStates(graph, node).moment());
} catch (const model::Fault&) {
  throw ClaimFault(graph.trace_to(node));
}

Figure extreme_value(const StateGraph& graph, const model::Expr& quantity, bool is_greatest) {
  std::optional<Number> best;
  Node holder = 0;
  for (Node node = 0; node < graph.size(); ++node) {
    const Number value = value_at(graph, quantity, node).number();
    if (best && (is_greatest ? value <= *best : value >= *best)) continue;
    best = value;
    holder = node;
  }
  if (!best) return {.is_absent = graph.complete()};
  const std::optional<Number> limit = graph.complete() ? best : std::nullopt;
  return {is_greatest ? best : limit, is_greatest ? limit : best, false, graph.trace_to(holder)};
}

// Dijkstra's method, which reads a move's cost only when it comes to the move.
class CheapestPaths {
 public:
  explicit CheapestPaths(const StateGraph& graph) : graph_(graph), arrivals_(graph.size()) {
    for (Node start = 0; start < graph.start_count(); ++start) offer(start, {Number(0), start, nullptr});
  }

  // The cheapest node that has not been taken yet.
  std::optional<Node> take() {
    while (!waiting_.empty() && waiting_.top().first != cost(waiting_.top().second)) waiting_.pop();
    if (waiting_.empty()) return std::nullopt;
    const Node node = waiting_.top().second;
    waiting_.pop();
    const model::State state = graph_.state(node);
    for (const Edge& edge : graph_.edges(node))
      offer(edge.target,
            {cost(node) + model::cost_of(graph_.table().interpreter(), state, graph_.action(edge)), node,
             &edge});
    return node;
  }

  const Number& cost(Node node) const { return arrivals_[node].value().cost; }

  evidence::Trace trace_to(Node node) const {
    std::vector<Edge> path;
    for (; arrivals_[node].value().edge != nullptr; node = arrivals_[node].value().from)
      path.push_back(*arrivals_[node].value().edge);
    return graph_.trace_to(node, {path.rbegin(), path.rend()});
  }

 private:
  struct Arrival {
    Number cost;
    Node from = 0;
    const Edge* edge = nullptr;
  };
  using Offer = std::pair<Number, Node>;

  void offer(Node node, Arrival arrival) {
    if (arrivals_[node] && cost(node) <= arrival.cost) return;
    waiting_.emplace(arrival.cost, node);
    arrivals_[node] = std::move(arrival);
  }

  const StateGraph& graph_;
  std::vector<std::optional<Arrival>> arrivals_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> waiting_;
};

}  // namespace

Figure greatest_value(const StateGraph& graph, const model::Expr& quantity) {
  return extreme_value(graph, quantity, true);
}

Figure least_value(const StateGraph& graph, const model::Expr& quantity) {
  return extreme_value(graph, quantity, false);
}

LongestPlays::LongestPlays(const Plays& plays) : plays_(plays), longest_(plays.size()) {
  for (const Node node : plays.ends_first()) {
    for (const Node next : plays.successors(node))
      longest_[node] = std::max(longest_[node], longest_[next] + 1);
  }
}

Figure LongestPlays::from(Node start) const {
  Figure figure{.is_absent = plays_.may_go_on(start)};
  if (!plays_.may_go_on(start)) figure.at_least = longest_[start];
  if (plays_.must_stop(start)) figure.at_most = longest_[start];
  return figure;
}

Figure LongestPlays::with_play(Node start) const {
  std::vector<Node> path{start};
  while (!plays_.may_go_on(path.back()) && longest_[path.back()] > 0)
    path.push_back(*std::ranges::max_element(plays_.successors(path.back()), {},
                                             [&](Node next) { return longest_[next]; }));
  Figure figure = from(start);
  figure.play = plays_.may_go_on(start) ? plays_.endless_from(start) : plays_.along(path);
  return figure;
}

// The edges that close cycles count for nothing here. The first node of a strong component still has a path
// to every way out of it, so its count is positive just if going round gives infinitely many plays.
Figure number_of_plays(const Plays& plays, bool has_goal) {
  constexpr Work kCountedMove = 0.02;
  std::vector<Number> counts(plays.size());
  std::optional<Node> nearest_end;
  for (const Node node : plays.ends_first()) {
    const bool is_end = has_goal ? plays.is_goal(node) : plays.is_end(node);
    if (is_end) nearest_end = std::min(nearest_end.value_or(node), node);
    Number count = is_end ? 1 : 0;
    spend(kCountedMove * static_cast<Work>(plays.successors(node).size()));
    for (const Node next : plays.successors(node)) count = count + counts[next];
    if (plays.begins_cycle(node) && has_goal && count > 0)
      return {.is_absent = true, .play = plays.shortest_to(node)};
    counts[node] = std::move(count);
  }
  Number total;
  for (Node start = 0; start < plays.start_count(); ++start) {
    if (!has_goal && plays.may_go_on(start)) return {.is_absent = true, .play = plays.endless_from(start)};
    total = total + counts[start];
  }
  Figure figure{.at_least = total};
  if (plays.hides_nothing()) figure.at_most = total;
  if (nearest_end) figure.play = plays.shortest_to(*nearest_end);
  return figure;
}

// No cost is negative, so a play that leaves the graph costs at least as much as the way to where it does.
Figure least_cost(const StateGraph& graph, const model::ExprPtr& goal) {
  const bool may_fault = model::may_fault(graph.spec(), goal);
  for (Node node = 0; may_fault && node < graph.size(); ++node) value_at(graph, *goal, node);
  Figure figure;
  if (!graph.all_starts()) figure.at_least = 0;
  CheapestPaths paths(graph);
  while (const std::optional<Node> node = paths.take()) {
    const bool is_goal = value_at(graph, *goal, *node).truth();
    if (!figure.at_least && (is_goal || graph.knowledge(*node) != Knowledge::complete))
      figure.at_least = paths.cost(*node);
    if (!is_goal) continue;
    figure.at_most = paths.cost(*node);
    figure.play = paths.trace_to(*node);
    return figure;
  }
  figure.is_absent = !figure.at_least;
  return figure;
}

}  // namespace pagoda::search
