#pragma once

#include "native/chart.hpp"
#include "search/engine/instance_search.hpp"

// A chart is a graph as either engine can make it.
namespace pagoda::search {

// Evaluates the goal, if there is one, in each state. Unless the graph tells starts apart, `start(...)` reads
// the first. The graph must outlive the chart.
native::Chart chart_of(const StateGraph& graph, const model::ExprPtr& goal);

// From a start that `may_begin` to the nearest place that `is_wanted`; empty if there is none. No path goes
// on from a goal, or from where the goal faults.
std::vector<Node> shortest_path(const native::Chart& chart, const std::function<bool(Node)>& may_begin,
                                const std::function<bool(Node)>& is_wanted);

// A chart has no names for its moves, so for a puzzle the interpreter plays them again.
using ChartedMoves = std::vector<std::pair<model::Action, Node>>;
ChartedMoves moves_from(InstanceSearch& search, const native::Chart& chart, Node node);
evidence::Trace play_along(InstanceSearch& search, const native::Chart& chart, const std::vector<Node>& path);

}  // namespace pagoda::search
