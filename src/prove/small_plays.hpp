#pragma once

#include "evidence/question.hpp"
#include "model/interpreter.hpp"

namespace pagoda::prove {

// The first few states of a small instance in which a `reachable` claim asks for a play.
struct SmallPlays {
  struct Edge {
    model::Action action;
    size_t target = 0;
  };
  struct Node {
    model::State state;
    size_t start = 0;  // the node that it was reached from
    bool is_goal = false;
    bool is_kept = false;  // `keeping` holds
    bool has_all_edges = false;
    std::vector<Edge> edges = {};
  };

  std::unique_ptr<model::Interpreter> interpreter;
  model::Number count = 0;
  std::vector<Node> nodes = {};  // the starts first
  size_t starts = 0;
  bool has_all_starts = false;

  model::Moment moment(const Node& node) const {
    return {.now = &node.state, .start = &nodes[node.start].state};
  }
};

// An instance that faults or cannot be evaluated is left out. Throws OutOfTime.
std::vector<SmallPlays> small_plays(const evidence::Question& question, const Deadline& deadline);

}  // namespace pagoda::prove
