#include "search/play_lengths.hpp"

#include <algorithm>

namespace pagoda::search {

PlayLengths::PlayLengths(const StateGraph& graph, const Cycles& cycles, std::optional<size_t> player)
    : graph_(graph), player_(player), lengths_(graph.size()) {
  for (const Node node : cycles.ends_first()) {
    Lengths& here = lengths_[node];
    if (graph.ending(node)) here.shortest = 0;
    here.always_ends = graph.ending(node) || !graph.edges(node).empty();
    for (const Edge& edge : graph.edges(node)) {
      here.longest = std::max(here.longest, longest(edge.target) + cost(node));
      here.always_ends = here.always_ends && always_ends(edge.target);
      if (const auto rest = shortest(edge.target))
        here.shortest = std::min(here.shortest, *rest + cost(node));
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
    const Edge& edge = *std::max_element(edges.begin(), edges.end(), [&](const Edge& a, const Edge& b) {
      return longest(a.target) < longest(b.target);
    });
    graph_.extend(trace, edge);
    made += cost(node);
    node = edge.target;
  }
  return trace;
}

evidence::Trace PlayLengths::shortest_play(Node start) const {
  evidence::Trace trace = graph_.trace_to(start);
  for (Node node = start; !graph_.edges(node).empty();) {
    const auto edges = graph_.edges(node);
    const Edge& edge = *std::min_element(edges.begin(), edges.end(), [&](const Edge& a, const Edge& b) {
      return lengths_[a.target].shortest < lengths_[b.target].shortest;
    });
    graph_.extend(trace, edge);
    node = edge.target;
  }
  return trace;
}

}  // namespace pagoda::search
