#pragma once

#include <deque>
#include <map>

#include "discover/sampling/samples.hpp"

namespace pagoda::discover {

using Play = std::vector<model::Action>;

// The instances in which a `reachable` claim asks for a play.
Term restriction_of(const model::Claim& claim);

// The states of one instance and the moves between them, worked out as they are asked for. Windows on the
// state play no part, and a state where the rules or the goal fault is a dead end.
class Maze {
 public:
  struct Exit {
    model::Action action;
    size_t to = 0;
  };

  // The claim is `reachable`.
  Maze(const model::InstancePtr& instance, const model::Claim& claim);

  model::Interpreter& rules() { return rules_; }
  const std::vector<size_t>& starts() const { return starts_; }  // the first few
  // How many moves the claim allows.
  size_t most_moves() const { return most_moves_; }

  size_t node_of(const model::State& state);
  const model::State& state(size_t node) const { return *nodes_[node].state; }
  bool is_goal(size_t node);
  bool is_goal(const model::State& state);
  const std::vector<Exit>& exits(size_t node);
  std::optional<size_t> after(size_t node, const Play& play);  // none if a move is illegal
  // None for a fault, or unless it is a small int. A bool is 0 or 1.
  std::optional<int64_t> value(const Term& term, const model::State& state);

  // Where several moves would do, these take the first or the last. That tends to make a play regular.
  enum class Taking { first, last };
  // A shortest play to a node that is wanted, or else to the goal.
  std::optional<Play> nearest(size_t from, Work most, Taking taking = Taking::first,
                              const std::function<bool(size_t)>& is_wanted = {});
  // A play to the goal, depth first.
  std::optional<Play> dive(size_t from, Work most, Taking taking = Taking::first);

 private:
  struct Node {
    const model::State* state = nullptr;
    std::optional<bool> is_goal = {};
    std::optional<std::vector<Exit>> exits = {};
  };

  model::Interpreter rules_;
  Term goal_;
  size_t most_moves_ = SIZE_MAX;
  model::Reach reach_{.ignore_finite_windows = true};
  std::map<model::State, size_t> places_;
  std::deque<Node> nodes_;
  std::vector<size_t> starts_;
};

}  // namespace pagoda::discover
