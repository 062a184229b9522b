#pragma once

#include "search/state_graph.hpp"

namespace pagoda::search {

// Where play can go round for ever, and an order for working backwards from the ends of play.
class Cycles {
 public:
  explicit Cycles(const StateGraph& graph);

  // The node on a cycle that is nearest to a start.
  std::optional<Node> first_on_cycle() const { return first_on_cycle_; }
  // A shortest play to that node, and then a shortest way back to it.
  evidence::Trace lasso() const;
  // Each node comes after its successors, but for those on a cycle with it.
  const std::vector<Node>& ends_first() const { return ends_first_; }

 private:
  const StateGraph& graph_;
  std::vector<Node> ends_first_;
  std::optional<Node> first_on_cycle_;
};

}  // namespace pagoda::search
