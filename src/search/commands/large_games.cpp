#include "search/commands/large_games.hpp"

#include <numeric>

#include "search/games/pruned_game.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::search {
namespace {

using model::Outcome;

constexpr double kStatesToForecastFrom = 1 << 17;
constexpr double kMostLabelledStates = 1 << 26;
constexpr double kSlowestSlowing = 0.95;
constexpr Work kLabellingAState = 0.1;
constexpr Work kLeastForOtherMoves = 300e3;
constexpr Work kMostForOtherMoves = 5e6;

// The levels of most games grow by a factor that shrinks steadily, and then fall as they rose.
double forecast_states(const std::vector<uint64_t>& by_depth) {
  double total = std::accumulate(by_depth.begin(), by_depth.end(), 0.0);
  if (total < kStatesToForecastFrom || by_depth.size() < 4) return total;
  const auto level = [&](size_t back) { return static_cast<double>(by_depth[by_depth.size() - 1 - back]); };
  double growth = level(0) / level(1);
  const double slowing = std::min(kSlowestSlowing, std::sqrt(growth * level(3) / level(2)));
  if (growth * slowing <= 1) return total;
  for (double states = level(0); (growth *= slowing) > 1;) total += states *= growth;
  return 2 * total;
}

class PositionSolver {
 public:
  PositionSolver(InstanceSearch& search, const std::vector<model::State>& positions,
                 const native::Options& options)
      : has_payoff_(search.spec().payoff != nullptr),
        game_(search.interpreter().shared_instance(), positions, options, search.deadline()) {}

  evidence::SearchRate rate() { return game_.solver().rate(); }

  std::optional<evidence::SolvedStart> solve(const model::State& state, Work most) {
    evidence::SolvedPosition position{state, {}, {}, {}, {}, true};
    if (!appraise(position, most)) return std::nullopt;
    evidence::SolvedStart start{{{}, 0, 0, 0, {position}}, {}, true};
    const std::vector<evidence::Step> moves = game_.moves_from(state);
    for (const evidence::Step& move : moves)
      start.moves.push_back({*move.action, {move.state, {}, {}, {}, {}}, {}});
    if (moves.empty()) return start;
    const auto move_for = [&](const PrunedGame::Goal& goal) -> evidence::SolvedMove& {
      const model::Action action = *game_.good_move(goal, state.turn, state, moves).action;
      return *std::ranges::find(start.moves, action, &evidence::SolvedMove::action);
    };
    if (position.value)
      move_for({state.turn, {}, position.value->number().small()}).after.value = position.value;
    const auto settle = [&](evidence::SolvedMove& move) {
      move.after.outcome = across({.passes_turn = move.after.state.turn != state.turn}, *position.outcome);
    };
    if (position.outcome == Outcome::loss) {
      std::ranges::for_each(start.moves, settle);
    } else {
      settle(move_for({position.outcome == Outcome::win ? state.turn : 1 - state.turn}));
    }
    return start;
  }

  // In ever longer turns, so that one hard move does not take all the work.
  void solve_moves(evidence::SolvedStart& start, Work most) try {
    const Work last = spent() + most;
    bool is_open = true;
    for (Work turn = 1e3; std::exchange(is_open, false); turn *= 4) {
      for (evidence::SolvedMove& move : start.moves) {
        if (spent() > last) return;
        if (!appraise(move.after, std::min(turn, last - spent()))) is_open = true;
      }
    }
  } catch (const Unsupported&) {
    return;  // the position's own answer stands, even if time has run out
  }

 private:
  bool appraise(evidence::SolvedPosition& position, Work most) {
    if (!position.outcome) position.outcome = game_.solver().outcome(position.state, most);
    if (has_payoff_ && !position.value && position.outcome) {
      if (const std::optional<int64_t> value = game_.solver().value(position.state, most))
        position.value = *value;
    }
    return position.outcome && (!has_payoff_ || position.value);
  }

  bool has_payoff_;
  PrunedGame game_;
};

void list_good_moves(evidence::SolvedStart& start) {
  evidence::SolvedPosition& position = start.solution.positions.front();
  for (evidence::SolvedMove& move : start.moves) {
    if (move.after.outcome)
      move.outcome =
          across({.passes_turn = move.after.state.turn != position.state.turn}, *move.after.outcome);
    if (move.outcome == Outcome::win) position.winning_moves.push_back(move.action);
    if (position.value && move.after.value == position.value) position.best_moves.push_back(move.action);
  }
}

std::optional<PrunedPositions> by_pruning(InstanceSearch& search, const std::vector<model::State>& positions,
                                          const native::Options& options, Work most) try {
  if (positions.empty()) return std::nullopt;
  const Stopwatch clock;
  const Work first = spent();
  PositionSolver solver(search, positions, options);
  PrunedPositions pruned;
  for (const model::State& position : positions) {
    std::optional<evidence::SolvedStart> start = solver.solve(position, first + most - spent());
    if (!start) return std::nullopt;
    pruned.solved.push_back(std::move(*start));
  }
  const Work more = std::clamp(spent() - first, kLeastForOtherMoves, kMostForOtherMoves);
  for (evidence::SolvedStart& start : pruned.solved) {
    solver.solve_moves(start, more / static_cast<Work>(positions.size()));
    list_good_moves(start);
  }
  evidence::SearchRate rate = solver.rate();
  rate.seconds = clock.seconds();
  search.note_rate(rate);
  pruned.searched = rate.states;
  return pruned;
} catch (const OutOfTime&) {
  throw;
} catch (const Unsupported&) {
  return std::nullopt;
}

}  // namespace

void PrunedPositions::describe(evidence::Exploration& exploration) const {
  const auto has_open_move = [](const evidence::SolvedStart& start) {
    return std::ranges::any_of(start.moves, [&](const evidence::SolvedMove& move) {
      return !move.outcome || (start.solution.positions.front().value && !move.after.value);
    });
  };
  exploration.is_pruned = true;
  exploration.states = searched;
  exploration.by_depth.clear();
  exploration.complete = exploration.hit_limit = false;
  exploration.remark = std::string("the positions look too many to label; --label-all tries even so") +
                       (std::ranges::any_of(solved, has_open_move) ? "; some moves were left unsolved" : "");
}

std::optional<Labelled> label_or_prune(InstanceSearch& search, native::Request request,
                                       const native::Options& options,
                                       const std::function<std::vector<model::State>()>& positions,
                                       std::optional<PrunedPositions>& pruned) {
  double forecast = 0;
  if (!search.options().labels_all && options.tuning.pruning && options.symmetry != Symmetry::classes) {
    request.gives_up = [&](const std::vector<uint64_t>& by_depth) {
      return (forecast = forecast_states(by_depth)) > kMostLabelledStates;
    };
  }
  const auto label = [&] {
    native::Solved solved(request, options, search.deadline());
    Labelled labelled{solved.survey()};
    if (labelled.survey.end == native::Survey::End::exhausted) labelled.solved.emplace(std::move(solved));
    return labelled;
  };
  const auto prunes = [&](Work most) {
    return (pruned = by_pruning(search, positions(), options, most)).has_value();
  };
  std::optional<Labelled> labelled = label();
  if (!std::exchange(request.gives_up, nullptr)) return labelled;
  if (forecast > kMostLabelledStates) {
    if (prunes(kLabellingAState * forecast)) return std::nullopt;
    labelled.emplace(label());
  }
  if (labelled->survey.end == native::Survey::End::memory && prunes(HUGE_VAL)) return std::nullopt;
  return labelled;
}

}  // namespace pagoda::search
