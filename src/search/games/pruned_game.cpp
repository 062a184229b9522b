#include "search/games/pruned_game.hpp"

#include <map>
#include <set>

#include "native/store/memory.hpp"
#include "search/scope/unwindowed.hpp"
#include "support/errors.hpp"

namespace pagoda::search {
namespace {

using Goal = PrunedGame::Goal;

constexpr size_t kLongestPlayedOut = 400;

// What is left of the goal after a move from the state; none if its player has no move left.
std::optional<Goal> goal_after(Goal goal, const model::State& state) {
  if (!goal.within || state.turn != goal.player) return goal;
  return (*goal.within)-- == 0 ? std::nullopt : std::optional(goal);
}

}  // namespace

PrunedGame::PrunedGame(const model::InstancePtr& instance, std::vector<model::State> starts,
                       const native::Options& options, const Deadline& deadline)
    : interpreter_(unwindowed(instance), deadline),
      solver_(interpreter_.shared_instance(), std::move(starts), options, deadline) {}

std::vector<evidence::Step> PrunedGame::moves_from(const model::State& state) try {
  std::vector<evidence::Step> moves;
  const auto keep = [&](const model::Action& action, model::State&& next) {
    moves.push_back({action, std::move(next)});
    return true;
  };
  if (interpreter_.for_each_move(state, keep) != model::Coverage::all)
    throw Unsupported("there are moves outside the windows");
  return moves;
} catch (const model::Fault&) {
  throw Unsupported("the rules fault");
}

// A move that the search has already proved comes at once. To disprove the others first might take long.
evidence::Step PrunedGame::good_move(const Goal& goal, size_t side, const model::State& state,
                                     const std::vector<evidence::Step>& moves) {
  const std::optional<Goal> next_goal = goal_after(goal, state);
  std::vector<const evidence::Step*> open = mapped(moves, [](const evidence::Step& move) { return &move; });
  for (Work most = 0; !open.empty(); most = 4 * most + 100) {
    for (const evidence::Step* move : std::exchange(open, {})) {
      const std::optional<bool> forces = next_goal ? solver_.can_force(*next_goal, move->state, most) : false;
      if (forces == (side == goal.player)) return *move;
      if (!forces) open.push_back(move);
    }
  }
  throw InternalError("pruned search finds no move that bears out its result");
}

void PrunedGame::play_out(Goal goal, size_t side, evidence::Trace& trace, size_t memory_bytes) {
  for (std::set<model::State> seen; trace.steps.size() < kLongestPlayedOut;) {
    const model::State state = trace.steps.back().state;
    const std::vector<evidence::Step> moves = moves_from(state);
    const std::optional<Goal> next_goal = goal_after(goal, state);
    if (moves.empty() || !next_goal || !seen.insert(state).second) return;
    native::append_step(trace,
                        state.turn == side ? good_move(goal, side, state, moves) : moves[moves.size() / 2],
                        memory_bytes);
    goal = *next_goal;
  }
}

std::optional<evidence::Counterplay> PrunedGame::strategy(const Goal& goal, size_t side,
                                                          const model::State& state, size_t most_replies,
                                                          Work most_work) {
  const Work last = spent() + most_work;
  evidence::Counterplay strategy{side, {}};
  struct Visit {
    std::optional<uint64_t> within;
    bool is_on_path = true;
  };
  std::map<model::State, Visit> visits;
  // A strategy has one reply to each position. So it is given up where a position comes again with a harder
  // goal, and where play that is to end goes round in a circle.
  const std::function<bool(const Goal&, const model::State&, size_t)> add =
      [&](const Goal& left, const model::State& now, size_t ply) {
        const auto [visit, is_new] = visits.emplace(now, Visit{left.within});
        if (!is_new && side != goal.player) return left.within <= visit->second.within;
        if (!is_new) return !visit->second.is_on_path && left.within >= visit->second.within;
        if (spent() > last || ply > kLongestPlayedOut) return false;
        if (const std::optional<Goal> next_goal = goal_after(left, now)) {
          std::vector<evidence::Step> moves = moves_from(now);
          if (now.turn == side && !moves.empty()) {
            if (strategy.replies.size() == most_replies) return false;
            moves = {good_move(left, side, now, moves)};
            strategy.replies.push_back({moves.front().action, now});
          }
          if (!std::ranges::all_of(
                  moves, [&](const evidence::Step& move) { return add(*next_goal, move.state, ply + 1); }))
            return false;
        }
        visit->second.is_on_path = false;
        return true;
      };
  return add(goal, state, 0) ? std::optional(strategy) : std::nullopt;
}

}  // namespace pagoda::search
