#pragma once

#include <array>

#include "search/graph/paths.hpp"

namespace pagoda::search {

// An outcome for the player to move at one end of a move, as it is for the player to move at the other.
// Nothing else in solving a game depends on who moves next.
inline model::Outcome across(const Edge& edge, model::Outcome outcome) {
  if (!edge.passes_turn || outcome == model::Outcome::draw) return outcome;
  return outcome == model::Outcome::win ? model::Outcome::loss : model::Outcome::win;
}

// The values of a two-player game's positions, for the player to move. Where a window hides moves, it
// gives only what holds however the game goes on there. The graph must outlive it.
class SolvedGame {
 public:
  enum class Count { plies, winners_moves };  // what distances count
  explicit SolvedGame(const StateGraph& graph, Count count = Count::plies);

  const StateGraph& graph() const { return graph_; }
  std::optional<model::Outcome> outcome(Node node) const;
  std::optional<model::Outcome> outcome_of(const Edge& edge) const;  // for its mover
  // To the end when the winner hurries and the loser delays; none for a draw, or if it is not certain.
  std::optional<uint64_t> distance(Node node) const;
  // The moves that keep the node's outcome, the best first: the fastest win, or the slowest loss.
  // Where the outcome is not known, the moves that are not known to lose.
  std::vector<Edge> best_moves(Node node) const;

  // The distance within which a win or a loss is certain; none if it is not certain.
  std::optional<uint64_t> at_most(Node node, model::Outcome outcome) const;
  // The distance that a win or a loss takes at least; none if it is impossible.
  std::optional<uint64_t> at_least(Node node, model::Outcome outcome) const;

 private:
  using Distances = std::array<std::vector<uint32_t>, 2>;  // to a loss and to a win, for each node
  class Retrograde;

  const StateGraph& graph_;
  Distances certain_;
  std::optional<Distances> possible_;  // none if the graph hides nothing
};

// For an impartial game with normal play and no draws.
bool has_grundy_values(const model::Spec& spec);
// None for a node that leads to a cycle, or to moves that are not known.
std::vector<std::optional<uint32_t>> grundy_values(const StateGraph& graph, const Cycles& cycles);

}  // namespace pagoda::search
