// `wins`, `never loses` and `drawn` where no strategy is named, so that the game has to be solved.
#include <algorithm>
#include <map>

#include "native/store/memory.hpp"
#include "search/forms/forms.hpp"
#include "search/forms/win_claims.hpp"
#include "search/games/solved_game.hpp"

namespace pagoda::search {

namespace {

// Of a move, given the distances of the win or the loss that it brings. Higher is better for the mover: a
// fast win, then no loss, then a slow loss.
int64_t merit(std::optional<uint64_t> to_win, std::optional<uint64_t> to_loss) {
  constexpr int64_t kSafe = int64_t{1} << 40;
  if (to_win) return 2 * kSafe - static_cast<int64_t>(*to_win);
  return to_loss ? static_cast<int64_t>(*to_loss) : kSafe;
}

class InterpretedGame final : public KnownGame {
 public:
  InterpretedGame(const StateGraph& graph, SolvedGame::Count count) : graph_(graph), game_(graph, count) {}

  std::optional<bool> can_force(const model::State& start, const WinClaim& part) override {
    const Node node = graph_.find(start).value();
    if (part.allows(game_.at_most(node, part.at_start()))) return true;
    return part.allows(game_.at_least(node, part.at_start())) ? std::nullopt : std::optional(false);
  }

  void refute(const model::State& start, const WinClaim& part, InstanceResult& result) override {
    const Place first{graph_.find(start).value(), 0};
    play_best_line(first, part, result.trace.value());
    // A plain win does not show that it comes within K moves.
    if (part.wins || !part.within) result.counterplay = counterplay(first, part);
    result.rests_on_search = !result.counterplay;
  }

 private:
  using Place = std::pair<Node, size_t>;  // a node, and who is to move

  void play_best_line(Place place, const WinClaim& part, evidence::Trace& trace) const {
    std::map<Place, size_t> seen;
    for (uint64_t made = 0; !graph_.edges(place.first).empty() && part.allows(made);) {
      const auto [entry, added] = seen.emplace(place, trace.steps.size() - 1);
      if (!added) {
        trace.loops_to = entry->second;
        break;
      }
      const Edge& edge = best_move(place.first);
      graph_.extend(trace, edge);
      made += place.second == part.player ? 1 : 0;
      place = {edge.target, edge.next_turn(place.second)};
    }
  }

  std::optional<evidence::Counterplay> counterplay(Place first, const WinClaim& part) const {
    const size_t side = part.wins ? 1 - part.player : part.player;
    evidence::Counterplay counterplay{side, {}};
    std::map<Place, uint64_t> fewest{{first, 0}};  // of the claimed winner's moves
    std::vector<Place> queue{first};
    for (size_t next = 0; next < queue.size(); ++next) {
      const auto [node, turn] = queue[next];
      const uint64_t made = fewest[queue[next]];
      const uint64_t then = made + (turn == part.player ? 1 : 0);
      if (graph_.ending(node) || !part.allows(made)) continue;
      std::span<const Edge> moves = graph_.edges(node);
      if (moves.empty() || (turn != side && graph_.knowledge(node) != Knowledge::complete))
        return std::nullopt;
      if (!part.allows(then)) continue;
      if (turn == side) {
        if (counterplay.replies.size() == kMostReplies) return std::nullopt;
        moves = {&best_move(node), 1};
        counterplay.replies.push_back({graph_.action(moves.front()), graph_.state(node)});
        counterplay.replies.back().state.turn = side;
      }
      for (const Edge& edge : moves) {
        const auto [entry, added] = fewest.emplace(Place{edge.target, edge.next_turn(turn)}, then);
        if (added || then < entry->second) queue.push_back(entry->first);
        entry->second = std::min(entry->second, then);
      }
    }
    return counterplay;
  }

  const Edge& best_move(Node node) const {
    const auto edges = graph_.edges(node);
    return *std::ranges::max_element(edges, {}, [&](const Edge& edge) {
      return merit(game_.at_most(edge.target, across(edge, Outcome::win)),
                   game_.at_least(edge.target, across(edge, Outcome::loss)));
    });
  }

  const StateGraph& graph_;
  SolvedGame game_;
};

// Its distances are in plies, which tell the winner's own moves only where the players alternate.
struct CompiledGame final : KnownGame {
  CompiledGame(InstanceSearch& search, native::Solved& solved) : search(search), solved(solved) {}

  InstanceSearch& search;
  native::Solved& solved;

  std::optional<bool> can_force(const model::State& start, const WinClaim& part) override {
    const auto outcome = outcome_of(solved.worth(start));
    if (!outcome) return std::nullopt;
    if (outcome != part.at_start() || !part.within) return outcome == part.at_start();
    const auto plies = solved.detail(start, search.deadline()).distance;
    if (!plies) return std::nullopt;
    if (part.allows((*plies + 1 - part.player) / 2)) return true;
    // A faster win may lead outside the windows.
    return solved.survey().cut_off == 0 && solved.survey().all_moves ? std::optional(false) : std::nullopt;
  }

  int64_t merit_of(const model::State& state, const model::State& next) {
    const auto outcome = outcome_of(solved.worth(next));
    if (!outcome) return -1;
    if (outcome == Outcome::draw) return merit({}, {});
    const uint64_t plies = solved.detail(next, search.deadline()).distance.value_or(0);
    return (outcome == Outcome::loss) == (next.turn != state.turn) ? merit(plies, {}) : merit({}, plies);
  }

  void refute(const model::State& /*start*/, const WinClaim& /*part*/, InstanceResult& result) override {
    evidence::Trace& trace = result.trace.value();
    std::map<model::State, size_t> seen;
    while (outcome_of(solved.worth(trace.steps.back().state))) {
      const auto [entry, added] = seen.emplace(trace.steps.back().state, trace.steps.size() - 1);
      if (!added) {
        trace.loops_to = entry->second;
        break;
      }
      std::optional<evidence::Step> best;
      int64_t best_merit = 0;
      const auto weigh = [&](const model::Action& action, model::State&& next) {
        const int64_t own = merit_of(trace.steps.back().state, next);
        if (!best || own > best_merit) best = {action, std::move(next)};
        best_merit = std::max(best_merit, own);
        return true;
      };
      search.interpreter().for_each_move(entry->first, weigh, search.table().reach());
      if (!best) break;
      native::append_step(trace, std::move(*best), search.options().memory_bytes);
    }
  }
};

InstanceResult interpreted_result(ClaimCheck& check) {
  const StateGraph graph = check.search().graph({});
  InterpretedGame game(graph,
                       check.claim().count ? SolvedGame::Count::winners_moves : SolvedGame::Count::plies);
  InstanceResult result = judge_starts(check, game, check.search().covered(graph));
  if (result.kind != InstanceResult::Kind::refuted) result.notes = test_strategy_hints(check, graph);
  return result;
}

InstanceResult compiled_result(ClaimCheck& check, native::Solved& solved, const Covered& covered) {
  CompiledGame game{check.search(), solved};
  return judge_starts(check, game, covered);
}

}  // namespace

InstanceResult decide_result(ClaimCheck& check) {
  const auto prepare = [&](native::Request& /*request*/) {
    return !check.search().starts().truncated && !(check.claim().count && check.spec().has_extra_turns);
  };
  return decide_game(check, interpreted_result, prepare, compiled_result);
}

}  // namespace pagoda::search
