#pragma once

#include <memory>
#include <string>

#include "search/games/payoffs.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::play {

// What to aim for in a puzzle: a state where `condition` is `wanted`.
struct Goal {
  model::ExprPtr condition;
  bool wanted = true;
  bool by_cost = false;  // the way there is to be cheap, rather than short

  std::string text() const;
};

// The states that the claim says play can or cannot come to; null if it names none.
model::ExprPtr destination_of(const model::Claim& claim);

struct Advice {
  std::optional<model::Action> action;
  std::string reason;
  bool certain = false;  // the action is known to be as good as any
};

// Searches on from the position at hand, as far as its time and memory allow.
class Advisor {
 public:
  Advisor(model::InstancePtr instance, double seconds, size_t memory_bytes, unsigned threads = 1)
      : instance_(std::move(instance)), seconds_(seconds), memory_bytes_(memory_bytes), threads_(threads) {}

  Advice best_move(const model::State& state);
  Advice way_to(const Goal& goal, const model::State& state, const model::State& start);

 private:
  // Ever larger graphs from `state`, until `suffices` or there is no larger one to be had.
  void search_from(const model::State& state, const Deadline& deadline,
                   const std::function<bool()>& suffices);
  Advice best_by_graphs(const model::State& state, const Deadline& deadline);
  Advice best_by_pruning(const model::State& state, const Deadline& deadline) const;
  Advice advice_at(const model::State& state) const;
  Advice best_payoff_at(const model::State& state) const;
  Advice cheapest_way_to(const model::ExprPtr& goal, const model::State& state);
  Advice no_way() const;

  model::InstancePtr instance_;
  double seconds_;
  size_t memory_bytes_;
  unsigned threads_;
  std::unique_ptr<search::StateGraph> graph_;
  std::unique_ptr<search::SolvedGame> solved_;  // of `graph_`
  std::unique_ptr<search::ValuedGame> valued_;  // instead, if the game has a payoff
};

}  // namespace pagoda::play
