#pragma once

#include <limits>
#include <memory>
#include <span>

#include "evidence/results.hpp"
#include "model/follower.hpp"
#include "search/graph/position_table.hpp"

namespace pagoda::search {

using Node = uint32_t;
inline constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();

// What a node is, beyond a state.
struct Product {
  bool turn = false;   // the player to move, in an impartial game too
  bool start = false;  // the start that its play came from
  // Its player makes only the moves that it allows; a node then has the turn, and if needed the last move
  // and the strategy's memory.
  const model::Strategy* strategy = nullptr;
};

// A graph holds whole levels only, so its depth is enough to build it again.
struct GraphLimits {
  uint64_t states = kNoLimit;  // that are not cut off; the starts are kept however many they are
  uint64_t depth = kNoLimit;   // the nodes this far from a start are not expanded
  uint64_t weight = kNoLimit;  // bytes of states and edges: unlike memory, the same in every run
  std::function<void(const evidence::Progress&)> progress = {};
};

// Why a graph goes no further.
enum class Stop { exhausted, depth, budget, memory, time };

// The states reachable from some starts, numbered breadth first, with moves in the order of the spec.
// boost_graph.hpp makes it a Boost.Graph graph.
class StateGraph {
 public:
  // `starts` are positions of `table`. It stops short, and does not throw, at an `Enforced` deadline.
  StateGraph(std::shared_ptr<PositionTable> table, const Starts& starts, const Product& product,
             const GraphLimits& limits);

  PositionTable& table() const { return *table_; }
  const model::Spec& spec() const { return table_->spec(); }
  const Product& product() const { return product_; }

  Node size() const { return static_cast<Node>(nodes_.size()); }  // cut-off states included
  Node start_count() const { return level_ends_.front(); }        // the starts come first
  // This spends work, so any pass over the graph ends at an `Enforced` deadline.
  std::span<const Edge> edges(Node node) const;
  // For each of the spec's moves, whether a node before `end` has it.
  std::vector<bool> moves_played(Node end) const;
  size_t edge_count() const { return edges_.size(); }
  Knowledge knowledge(Node node) const { return nodes_[node].knowledge; }
  // For the player to move, where the game is over or the strategy has failed.
  std::optional<model::Outcome> ending(Node node) const;
  PositionId position(Node node) const { return nodes_[node].position; }
  size_t turn(Node node) const { return nodes_[node].turn; }  // 0 where the graph does not tell turns apart
  model::State state(Node node) const;
  model::State start_state(Node node) const;                     // needs Product::start
  model::Follower* follower() const { return follower_.get(); }  // null unless the product has a strategy
  model::Memory memory(Node node) const;                         // needs one
  const model::Action& action(const Edge& edge) const { return table_->action(edge.action); }
  // Needs a product with no start and no strategy.
  std::optional<Node> find(const model::State& state) const;

  size_t level_of(Node node) const;
  Node level_end(size_t level) const;  // one past its last node
  // The states at each distance from the starts, and in all. Cut-off states are not counted.
  const std::vector<uint64_t>& by_depth() const { return by_depth_; }
  size_t depth() const { return level_ends_.size() - 1; }

  Stop stop() const { return stop_; }
  bool all_starts() const { return all_starts_; }
  bool complete() const;  // every reachable state is here, with all its moves

  // The shortest play to a node; of those, the first in the order of starts and moves.
  // It goes on by the edges of `then`. Both throw OutOfMemory for a play that is too long to hold.
  evidence::Trace trace_to(Node node, const std::vector<Edge>& then = {}) const;
  void extend(evidence::Trace& trace, const Edge& edge) const;

 private:
  class Builder;
  struct Record {
    PositionId position = 0;
    Node parent = 0;
    Knowledge knowledge = Knowledge::unexpanded;
    uint8_t turn = 0;
    std::optional<uint8_t> ending = {};
  };

  std::shared_ptr<PositionTable> table_;
  Product product_;
  bool all_starts_;
  Stop stop_ = Stop::exhausted;
  std::vector<Record> nodes_;
  std::vector<PositionId> origins_;  // if the product has the start
  std::shared_ptr<model::Follower> follower_;
  std::optional<StateStore> memories_;  // if the strategy has variables
  std::vector<uint32_t> memory_of_node_;
  std::vector<Node> node_of_position_;  // by 2 * position + turn, plus one; if nothing else tells nodes apart
  std::vector<uint64_t> edge_begins_{0};  // for each expanded node, and one more
  std::vector<Edge> edges_;
  std::vector<Node> level_ends_;
  std::vector<uint64_t> by_depth_;
};

struct GraphRequest {
  std::vector<model::State> roots = {};  // if there are any, they stand in for the starts
  GraphLimits limits = {};
  size_t memory_bytes = kNoLimit;
};

// A graph with a table of its own. The windows widen to hold any root. If the starts are too many for the
// limit on states, it takes the first few. It throws OutOfTime only if time runs out before it has the
// starts.
StateGraph build_graph(const model::InstancePtr& instance, const GraphRequest& request,
                       const Deadline& deadline = {});

// roots.cpp

// Where a graph begins, and how deep it goes.

// The first `count` starts that satisfy `from`.
Starts first_starts(PositionTable& table, const model::ExprPtr& from, size_t count);
// All of them if they leave room within `most_states`, else the first few.
Starts starts_within(PositionTable& table, const model::ExprPtr& from, uint64_t most_states);
// The table whose windows are just wide enough to hold the starts, which become its positions.
std::shared_ptr<PositionTable> widen_to_hold(Starts& starts, const std::shared_ptr<PositionTable>& table,
                                             TableCache& cache);
// From `search depth`, or kNoLimit.
uint64_t depth_window(model::Interpreter& interpreter, int64_t widening);

}  // namespace pagoda::search
