#include "search/graph/paths.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include "search/graph/boost_graph.hpp"

namespace pagoda::search {

namespace {

// A Boost.Graph event visitor that hands each vertex or edge to `call`.
template <class Event, class Call>
struct OnEvent {
  using event_filter = Event;
  Call call;
  void operator()(const auto& item, const auto& /*graph*/) const { call(item); }
};

template <class Event, class Call>
OnEvent<Event, Call> on(Call call) {
  return {call};
}

// Breadth-first search examines a node just before its edges, so one flag serves for all.
struct WhilePassing {
  const bool* passes = nullptr;
  bool operator()(const Arc& /*arc*/) const { return *passes; }
};

}  // namespace

ShortestPaths::ShortestPaths(const StateGraph& graph, const std::vector<Node>& sources,
                             const std::function<bool(Node, size_t)>& goes_on)
    : graph_(graph), arrivals_(graph.size()) {
  bool passes = false;
  const auto examine =
      on<boost::on_examine_vertex>([&](Node node) { passes = goes_on(node, arrivals_[node].moves); });
  const auto arrive = on<boost::on_tree_edge>([&](const Arc& arc) {
    arrivals_[arc.edge->target] = {arc.source, arrivals_[arc.source].moves + 1, arc.edge};
  });
  std::vector<boost::default_color_type> colours(graph.size());
  boost::queue<Node> queue;
  boost::breadth_first_visit(boost::filtered_graph<StateGraph, WhilePassing>(graph, {&passes}),
                             sources.begin(), sources.end(), queue,
                             boost::make_bfs_visitor(std::pair(examine, arrive)), colours.data());
}

evidence::Trace ShortestPaths::trace_to(Node node) const {
  std::vector<Edge> path;
  for (; arrivals_[node].edge != nullptr; node = arrivals_[node].from) path.push_back(*arrivals_[node].edge);
  return graph_.trace_to(node, {path.rbegin(), path.rend()});
}

Cycles::Cycles(const StateGraph& graph) : graph_(graph) {
  const auto loop = on<boost::on_back_edge>([&](const Arc& /*arc*/) { any_ = true; });
  const auto finish = on<boost::on_finish_vertex>([&](Node node) { ends_first_.push_back(node); });
  std::vector<boost::default_color_type> colours(graph.size());
  boost::depth_first_search(graph, boost::make_dfs_visitor(std::pair(loop, finish)), colours.data());
}

evidence::Trace Cycles::lasso() const {
  std::vector<Node> component(graph_.size());
  boost::strong_components(
      graph_, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph_)));
  Node knot = 0;
  const auto stays = [&](const Edge& edge) { return component[edge.target] == component[knot]; };
  while (std::ranges::none_of(graph_.edges(knot), stays)) ++knot;

  Node last = knot;
  const Edge* back = nullptr;
  const ShortestPaths paths(graph_, {knot}, [&](Node node, size_t /*moves*/) {
    for (const Edge& edge : graph_.edges(node)) {
      if (back == nullptr && edge.target == knot) std::tie(last, back) = std::pair(node, &edge);
    }
    return back == nullptr;
  });
  evidence::Trace trace = paths.trace_to(last);
  graph_.extend(trace, *back);
  trace.loops_to = graph_.level_of(knot);
  return trace;
}

PlayLengths::PlayLengths(const StateGraph& graph, const Cycles& cycles, std::optional<size_t> player)
    : graph_(graph), player_(player), lengths_(graph.size()) {
  for (const Node node : cycles.ends_first()) {
    Lengths& here = lengths_[node];
    if (graph.ending(node)) here.shortest = 0;
    here.always_ends = graph.ending(node) || !graph.edges(node).empty();
    for (const Edge& edge : graph.edges(node)) {
      here.longest = std::max(here.longest, longest(edge.target) + cost(edge));
      here.always_ends = here.always_ends && always_ends(edge.target);
      if (const auto rest = shortest(edge.target))
        here.shortest = std::min(here.shortest, *rest + cost(edge));
    }
  }
}

std::optional<uint32_t> PlayLengths::shortest(Node node) const {
  const uint32_t moves = lengths_[node].shortest;
  return moves == std::numeric_limits<uint32_t>::max() ? std::nullopt : std::optional(moves);
}

evidence::Trace PlayLengths::longest_play(Node start, uint64_t most) const {
  evidence::Trace trace = graph_.trace_to(start);
  uint64_t made = 0;
  for (Node node = start; made < most && longest(node) > 0;) {
    const auto edges = graph_.edges(node);
    const Edge& edge = *std::ranges::max_element(
        edges, {}, [&](const Edge& each) { return longest(each.target) + cost(each); });
    graph_.extend(trace, edge);
    made += cost(edge);
    node = edge.target;
  }
  return trace;
}

evidence::Trace PlayLengths::shortest_play(Node start) const {
  evidence::Trace trace = graph_.trace_to(start);
  for (Node node = start; !graph_.edges(node).empty();) {
    const auto edges = graph_.edges(node);
    const Edge& edge = *std::ranges::min_element(
        edges, {}, [&](const Edge& each) { return lengths_[each.target].shortest; });
    graph_.extend(trace, edge);
    node = edge.target;
  }
  return trace;
}

}  // namespace pagoda::search
