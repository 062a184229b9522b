#pragma once

#include "search/cycles.hpp"

namespace pagoda::search {

// The values of a two-player game's positions, for the player to move. Where a window hides moves, it
// gives only what holds however the game goes on there. The graph must outlive it.
class SolvedGame {
 public:
  explicit SolvedGame(const StateGraph& graph);

  const StateGraph& graph() const { return graph_; }
  std::optional<model::Outcome> outcome(Node node) const;
  // Plies to the end when the winner hurries and the loser delays; none for a draw, or if it is not certain.
  std::optional<uint64_t> distance(Node node) const;
  // The moves that keep the node's outcome, the best first: the fastest win, or the slowest loss.
  // Where the outcome is not known, the moves that are not known to lose.
  std::vector<Edge> best_moves(Node node) const;

  // The plies within which a win or a loss is certain; none if it is not certain.
  std::optional<uint64_t> at_most(Node node, model::Outcome outcome) const;
  // The plies that a win or a loss takes at least; none if it is impossible.
  std::optional<uint64_t> at_least(Node node, model::Outcome outcome) const;

 private:
  struct Plies {
    std::vector<uint32_t> to_win;
    std::vector<uint32_t> to_loss;
    std::optional<uint64_t> to(Node node, model::Outcome outcome) const;
  };
  class Retrograde;

  const StateGraph& graph_;
  Plies certain_;
  std::optional<Plies> possible_;  // none if the graph hides nothing
};

// For an impartial game with normal play and no draws.
bool has_grundy_values(const model::Spec& spec);
// None for a node that leads to a cycle, or to moves that are not known.
std::vector<std::optional<uint32_t>> grundy_values(const StateGraph& graph);
std::vector<std::optional<uint32_t>> grundy_values(const StateGraph& graph, const Cycles& cycles);

}  // namespace pagoda::search
