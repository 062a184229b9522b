#pragma once

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include "search/graph/state_graph.hpp"

// StateGraph as a Boost.Graph VertexListGraph and IncidenceGraph. A node is its own index.
namespace pagoda::search {

struct Arc {
  Node source = 0;
  const Edge* edge = nullptr;
  friend bool operator==(const Arc&, const Arc&) = default;
};

struct ArcFrom {
  Node source = 0;
  Arc operator()(const Edge& edge) const { return {source, &edge}; }
};

using NodeIterator = boost::counting_iterator<Node>;
using ArcIterator = boost::transform_iterator<ArcFrom, const Edge*>;

inline std::pair<NodeIterator, NodeIterator> vertices(const StateGraph& graph) { return {0, graph.size()}; }
inline Node num_vertices(const StateGraph& graph) { return graph.size(); }
inline std::pair<ArcIterator, ArcIterator> out_edges(Node node, const StateGraph& graph) {
  const auto edges = graph.edges(node);
  return {{edges.data(), {node}}, {edges.data() + edges.size(), {node}}};
}
inline size_t out_degree(Node node, const StateGraph& graph) { return graph.edges(node).size(); }
inline Node source(const Arc& arc, const StateGraph& /*graph*/) { return arc.source; }
inline Node target(const Arc& arc, const StateGraph& /*graph*/) { return arc.edge->target; }
inline boost::typed_identity_property_map<Node> get(boost::vertex_index_t /*tag*/,
                                                    const StateGraph& /*graph*/) {
  return {};
}

}  // namespace pagoda::search

template <>
struct boost::graph_traits<pagoda::search::StateGraph> {
  struct traversal_category : vertex_list_graph_tag, incidence_graph_tag {};
  using vertex_descriptor = pagoda::search::Node;
  using edge_descriptor = pagoda::search::Arc;
  using directed_category = directed_tag;
  using edge_parallel_category = allow_parallel_edge_tag;
  using vertex_iterator = pagoda::search::NodeIterator;
  using out_edge_iterator = pagoda::search::ArcIterator;
  using vertices_size_type = pagoda::search::Node;
  using edges_size_type = size_t;
  using degree_size_type = size_t;
  // filtered_graph names these, and uses none.
  using edge_iterator = out_edge_iterator;
  using in_edge_iterator = out_edge_iterator;
  static vertex_descriptor null_vertex() { return std::numeric_limits<vertex_descriptor>::max(); }
};

template <>
struct boost::property_map<pagoda::search::StateGraph, boost::vertex_index_t> {
  using type = typed_identity_property_map<pagoda::search::Node>;
  using const_type = type;
};
