#pragma once

#include "search/graph/state_graph.hpp"

namespace pagoda::search {

// Shortest paths from some nodes, through only those that `goes_on` lets pass. That is asked of each node
// that is reached, the nearest first, and given the path's length.
class ShortestPaths {
 public:
  ShortestPaths(const StateGraph& graph, const std::vector<Node>& sources,
                const std::function<bool(Node, size_t)>& goes_on);

  // The graph's own shortest play to a source, and then the path to `node`.
  evidence::Trace trace_to(Node node) const;

 private:
  struct Arrival {
    Node from = 0;
    uint32_t moves = 0;
    const Edge* edge = nullptr;  // null at a source
  };

  const StateGraph& graph_;
  std::vector<Arrival> arrivals_;
};

// Where play can go round for ever, and an order for working backwards from the ends of play.
class Cycles {
 public:
  explicit Cycles(const StateGraph& graph);

  bool any() const { return any_; }
  // A shortest play to a node on a cycle, and then a shortest way back to it.
  evidence::Trace lasso() const;
  // Each node comes after its successors, but for those on a cycle with it.
  const std::vector<Node>& ends_first() const { return ends_first_; }

 private:
  const StateGraph& graph_;
  std::vector<Node> ends_first_;
  bool any_ = false;
};

// How long play can last from each node of a graph with no cycle. It counts the moves of one player, or
// of both if none is given.
class PlayLengths {
 public:
  PlayLengths(const StateGraph& graph, const Cycles& cycles, std::optional<size_t> player = {});

  uint32_t longest(Node node) const { return lengths_[node].longest; }
  // To an end of the game; none if no end is known.
  std::optional<uint32_t> shortest(Node node) const;
  // Every play that the graph has from here comes to an end of the game.
  bool always_ends(Node node) const { return lengths_[node].always_ends; }

  evidence::Trace longest_play(Node start, uint64_t most) const;  // cut short after `most` counted moves
  evidence::Trace shortest_play(Node start) const;

 private:
  struct Lengths {
    uint32_t longest = 0;
    uint32_t shortest = std::numeric_limits<uint32_t>::max();
    bool always_ends = false;
  };
  uint32_t cost(const Edge& edge) const { return !player_ || edge.mover == *player_ ? 1 : 0; }

  const StateGraph& graph_;
  std::optional<size_t> player_;
  std::vector<Lengths> lengths_;
};

}  // namespace pagoda::search
