#pragma once

#include <map>

#include "discover/games/replies.hpp"

namespace pagoda::discover {

// Plays against random moves, and keeps a condition.
class MirrorTrial {
 public:
  using Moves = std::vector<std::pair<model::Action, model::State>>;

  MirrorTrial(Samples& samples, const model::Claim& claim);
  const std::vector<Position>& starts() const { return starts_; }
  std::shared_ptr<const Moves> moves_from(const Position& position);

  // From now on the player breaks the condition to win by a rule at once.
  void take_any_win() { takes_wins_ = true; }

  // The choices that the player met; none if some play went wrong. An `opener` names the first move.
  std::optional<std::vector<Occasion>> run(const Term& condition,
                                           const std::optional<model::Strategy>& opener = {});
  // Likewise from one position, in which the opponent is to move.
  std::optional<std::vector<Occasion>> run_from(const Position& position, const Term& condition);
  // Whether the latest plays kept this too.
  bool has_kept(const Term& condition) const;

 private:
  using Action = model::Action;
  using State = model::State;

  bool holds(const State& state) const;
  bool has_twins(const model::ExprPtr& condition, const State& state) const;
  bool is_over(const State& state) const { return rules_->declared_outcome(state).has_value(); }
  bool can_lose_at_once(const State& state) const;
  std::optional<std::vector<State>> answer(const std::optional<Action>& last, const State& state);
  bool survives_a_play(State state, size_t breadth);
  bool holds_out(const State& state);
  bool can_open(const State& start, const std::optional<model::Strategy>& opener);

  Samples& samples_;
  const model::Claim& claim_;
  std::vector<Position> starts_;
  std::map<std::pair<model::Interpreter*, State>, std::shared_ptr<const Moves>> known_;
  size_t known_moves_ = 0;
  bool takes_wins_ = false;
  model::Interpreter* rules_ = nullptr;
  std::vector<model::ExprPtr> parts_;
  std::vector<Occasion> occasions_;
  std::vector<Position> kept_;  // with the opponent to move
};

}  // namespace pagoda::discover
