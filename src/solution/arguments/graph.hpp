#pragma once

#include "model/interpreter.hpp"

namespace pagoda::solution {

// All the positions of a small instance, for a reader to check by hand. Verdicts do not rest on it.
struct Graph {
  struct Node {
    model::State state;
    size_t depth = 0;
    std::vector<std::pair<model::Action, size_t>> moves = {};
    std::optional<model::Outcome> outcome = {};  // of a game; none if play can go on for ever
    size_t plies = 0;                            // to the end of a won or lost game
  };
  model::InstancePtr instance;
  std::vector<Node> nodes;  // by depth
  size_t starts = 0;
  bool has_all_starts = false;
};

// None if there are too many positions. With `keeps_turn`, even an impartial game has them for each player.
std::optional<Graph> graph_of(const model::InstancePtr& instance, const model::Claim& claim, bool keeps_turn,
                              const Deadline& deadline);
// The move that wins soonest, or else draws, or else loses latest. The node has a move.
const std::pair<model::Action, size_t>& best_move(const Graph& graph, const Graph::Node& node);

}  // namespace pagoda::solution
