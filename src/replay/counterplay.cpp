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

  // Every play ends, and in a win for the counterplay's side. Returns the most moves that it makes in one.
  int64_t require_win() {
    std::map<State, std::optional<int64_t>> most_moves;  // none while the state is on the path
    struct Visit {
      State state;
      std::vector<State> pending;
      std::optional<int64_t> most = {};  // from the next states so far
    };
    std::vector<Visit> path;
    const auto enter = [&](const State& state) {
      const auto ending = play_.ending(state);
      if (ending && winner_of(*ending, state.turn) != player_)
        throw Rejection("the counterplay does not win");
      most_moves.emplace(state, std::nullopt);
      path.push_back({state, ending ? std::vector<State>{} : next_states(state)});
    };
    for (enter(play_.state(0)); !path.empty();) {
      Visit& visit = path.back();
      if (visit.pending.empty()) {
        most_moves[visit.state] = visit.most ? *visit.most + (visit.state.turn == player_ ? 1 : 0) : 0;
        path.pop_back();
      } else if (const auto next = most_moves.find(visit.pending.back()); next == most_moves.end()) {
        enter(State(visit.pending.back()));
      } else if (next->second) {
        visit.most = std::max(visit.most, next->second);
        visit.pending.pop_back();
      } else {
        throw Rejection("the counterplay allows endless play");
      }
    }
    return most_moves[play_.state(0)].value();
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

void require_strategy(Playback& play, const evidence::Counterplay& strategy) {
  const model::Claim& claim = play.claim();
  const bool is_win = claim.form == model::Form::wins;
  if ((!is_win && claim.form != model::Form::never_loses) || claim.strategy || claim.exactly_when ||
      strategy.player != claim.player)
    throw Rejection("a strategy of that player says nothing of this claim");
  CounterplayTree tree(play, strategy);
  if (!is_win) return tree.require_no_loss(std::nullopt);
  const int64_t moves = tree.require_win();
  if (claim.count && play.interpreter().evaluate(*claim.count, play.at(0)).number() < moves)
    throw Rejection("the strategy takes too many moves");
}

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
