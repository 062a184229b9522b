#include "search/cycles.hpp"

#include <algorithm>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "search/boost_graph.hpp"

namespace pagoda::search {

Cycles::Cycles(const StateGraph& graph) : graph_(graph), ends_first_(graph.size()) {
  if (graph.size() == 0) return;
  std::vector<Node> component(graph.size());
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  // Tarjan's algorithm numbers a component after all that it leads to.
  std::iota(ends_first_.begin(), ends_first_.end(), Node{0});
  std::sort(ends_first_.begin(), ends_first_.end(),
            [&](Node a, Node b) { return component[a] < component[b]; });
  for (Node node = 0; node < graph.size() && !first_on_cycle_; ++node) {
    for (const Edge& edge : graph.edges(node)) {
      if (component[edge.target] == component[node]) first_on_cycle_ = node;
    }
  }
}

evidence::Trace Cycles::lasso() const {
  const Node knot = first_on_cycle_.value();
  std::vector<Arc> entered_by(graph_.size());
  std::vector<Node> queue{knot};
  for (size_t next = 0; entered_by[knot].edge == nullptr; ++next) {
    const Node node = queue[next];
    for (const Edge& edge : graph_.edges(node)) {
      if (entered_by[edge.target].edge != nullptr) continue;
      entered_by[edge.target] = {node, &edge};
      queue.push_back(edge.target);
    }
  }
  std::vector<Arc> loop{entered_by[knot]};
  while (loop.back().source != knot) loop.push_back(entered_by[loop.back().source]);

  evidence::Trace trace = graph_.trace_to(knot);
  trace.loops_to = trace.steps.size() - 1;
  std::for_each(loop.rbegin(), loop.rend(), [&](const Arc& arc) { graph_.extend(trace, *arc.edge); });
  return trace;
}

}  // namespace pagoda::search
