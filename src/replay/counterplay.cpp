#include <fmt/core.h>

#include <map>

#include "model/describe.hpp"
#include "replay/blame.hpp"
#include "replay/forms.hpp"

namespace pagoda::replay {
namespace {

using model::State;

// All the plays from one start in which one side follows the counterplay.
class CounterplayTree {
 public:
  CounterplayTree(Playback& play, const evidence::Counterplay& counterplay)
      : play_(play), player_(counterplay.player) {
    for (const evidence::Step& reply : counterplay.replies) {
      if (reply.action) replies_.emplace(reply.state, *reply.action);
    }
  }

  // Every play ends, and in a win for the counterplay's side.
  void require_win() {
    std::map<State, bool> finished;  // false while the state is on the path
    std::vector<std::pair<State, std::vector<State>>> path;
    const auto enter = [&](const State& state) {
      const auto [entry, added] = finished.emplace(state, false);
      if (!added && !entry->second) throw Rejection("the counterplay allows endless play");
      if (!added) return;
      const auto ending = play_.ending(state);
      if (ending && winner_of(*ending, state.turn) != player_)
        throw Rejection("the counterplay does not win");
      path.emplace_back(state, ending ? std::vector<State>{} : next_states(state));
    };
    for (enter(play_.state(0)); !path.empty();) {
      auto& [state, pending] = path.back();
      if (pending.empty()) {
        finished[state] = true;
        path.pop_back();
        continue;
      }
      const State next = std::move(pending.back());
      pending.pop_back();
      enter(next);
    }
  }

  // No play ends in a win for the other side, or none in which it makes at most `bound` moves.
  // A state is looked at again whenever it is met with fewer of those moves.
  void require_no_loss(const std::optional<model::Number>& bound) {
    std::map<State, int64_t> moves_made{{play_.state(0), 0}};
    std::vector<State> queue{play_.state(0)};
    for (size_t next = 0; next < queue.size(); ++next) {
      const State state = queue[next];
      const int64_t made = moves_made[state];
      if (bound && *bound < made) continue;
      if (const auto ending = play_.ending(state)) {
        if (winner_of(*ending, state.turn) == 1 - player_) throw Rejection("the counterplay loses");
        continue;
      }
      const int64_t then = made + (state.turn == player_ ? 0 : 1);
      if (bound && *bound < then) continue;
      for (State& after : next_states(state)) {
        const auto [entry, added] = moves_made.emplace(after, then);
        if (!added && entry->second <= then) continue;
        entry->second = then;
        queue.push_back(std::move(after));
      }
    }
  }

 private:
  std::vector<State> next_states(const State& state) {
    std::vector<State> states;
    if (state.turn != player_) {
      for (evidence::Step& step : play_.all_moves(state)) states.push_back(std::move(step.state));
      return states;
    }
    const auto reply = replies_.find(state);
    if (reply == replies_.end()) throw Rejection("the counterplay has no reply in some position");
    const model::Action& action = reply->second;
    const auto& moves = play_.spec().moves;
    if (action.move >= moves.size() || action.arguments.size() != moves[action.move].arguments.size()) {
      throw Rejection("the counterplay names no move of the game");
    }
    auto next = by_the_rules([&] { return play_.interpreter().play(state, action); });
    if (!next) throw Rejection("the counterplay has an illegal move");
    states.push_back(std::move(*next));
    return states;
  }

  Playback& play_;
  size_t player_;
  std::map<State, model::Action> replies_;
};

}  // namespace

std::string refute_by_counterplay(Playback& play, const evidence::Counterplay& counterplay) {
  const model::Claim& claim = play.claim();
  const model::Form form = claim.form;
  if (counterplay.player > 1 ||
      (form != model::Form::wins && form != model::Form::never_loses && form != model::Form::drawn)) {
    throw Rejection("a counterplay says nothing of this claim");
  }
  model::Interpreter& interpreter = play.interpreter();
  const std::string side = player_name(play.spec(), counterplay.player);
  CounterplayTree tree(play, counterplay);
  std::optional<model::Number> bound;
  if (claim.count) bound = interpreter.evaluate(*claim.count, play.at(0)).number();

  if (!interpreter.holds(claim.exactly_when, play.at(0))) {
    if (counterplay.player != claim.player || bound || claim.strategy)
      throw Rejection("no win is claimed from here");
    tree.require_win();
    return side + " can force a win, though " + blame(interpreter, *claim.exactly_when, play.at(0));
  }
  if (form != model::Form::drawn && counterplay.player == claim.player) {
    throw Rejection("the counterplay is for the wrong side");
  }
  if (form != model::Form::wins) {
    tree.require_win();
    return side + " can force a win";
  }
  tree.require_no_loss(bound);
  return fmt::format("{} can keep {} from winning{}", side, player_name(play.spec(), claim.player),
                     bound ? " within " + counted(*bound, "move") : "");
}

}  // namespace pagoda::replay
