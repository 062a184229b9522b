// `wins`, `never loses` and `drawn` where no strategy is named, so that the game has to be solved.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "replay/blame.hpp"
#include "search/compiled_game.hpp"
#include "search/hints.hpp"
#include "search/result_claim.hpp"
#include "search/solved_game.hpp"

namespace pagoda::search {
namespace {

using model::Outcome;
using Part = ResultClaim::Part;

// A larger counterplay would swamp a certificate, which repeats the search instead.
constexpr size_t kMostReplies = 500;

Outcome win_for(size_t player, size_t mover) { return player == mover ? Outcome::win : Outcome::loss; }

bool fits(const Part& part, std::optional<uint64_t> plies) {
  if (!plies) return false;
  const uint64_t own_moves = (*plies + (part.player == 0 ? 1 : 0)) / 2;
  return !part.within || model::Value(static_cast<int64_t>(own_moves)) <= *part.within;
}

// None where a window hides it.
std::optional<bool> can_force(const SolvedGame& game, Node start, const Part& part) {
  const Outcome outcome = win_for(part.player, 0);
  if (fits(part, game.at_most(start, outcome))) return true;
  if (!fits(part, game.at_least(start, outcome))) return false;
  return std::nullopt;
}

// Shows a false part to be false: the best play of the side that upsets it.
class Upset {
 public:
  Upset(const SolvedGame& game, Node start, const Part& part)
      : game_(game),
        graph_(game.graph()),
        start_(start),
        part_(part),
        side_(part.wins ? 1 - part.player : part.player) {}

  evidence::Trace line() const {
    evidence::Trace trace = graph_.trace_to(start_);
    std::map<Place, size_t> seen;
    int64_t own_moves = 0;
    for (Place place{start_, 0}; !graph_.edges(place.first).empty() && !is_too_late(own_moves);) {
      const auto [entry, added] = seen.emplace(place, trace.steps.size() - 1);
      if (!added) {
        trace.loops_to = entry->second;
        break;
      }
      const Edge& edge = best_move(place);
      graph_.extend(trace, edge);
      own_moves += place.second == part_.player ? 1 : 0;
      place = {edge.target, 1 - place.second};
    }
    return trace;
  }

  std::optional<evidence::Counterplay> counterplay() const {
    evidence::Counterplay counterplay{side_, {}};
    std::set<Place> seen{{start_, 0}};
    std::vector<std::pair<Place, int64_t>> queue{{{start_, 0}, 0}};
    for (size_t next = 0; next < queue.size(); ++next) {
      const auto [place, made] = queue[next];
      const int64_t then = made + (place.second == part_.player ? 1 : 0);
      if (graph_.ending(place.first) || is_too_late(made)) continue;
      std::span<const Edge> moves = graph_.edges(place.first);
      if (moves.empty() || (place.second != side_ && graph_.knowledge(place.first) != Knowledge::complete)) {
        return std::nullopt;
      }
      if (is_too_late(then)) continue;
      if (place.second == side_) {
        if (counterplay.replies.size() == kMostReplies) return std::nullopt;
        moves = {&best_move(place), 1};
        counterplay.replies.push_back({graph_.action(moves.front()), graph_.state(place.first)});
        counterplay.replies.back().state.turn = side_;
      }
      for (const Edge& edge : moves) {
        const Place after{edge.target, 1 - place.second};
        if (seen.insert(after).second) queue.emplace_back(after, then);
      }
    }
    return counterplay;
  }

 private:
  using Place = std::pair<Node, size_t>;  // a node, and who is to move

  bool is_too_late(int64_t own_moves) const {
    return part_.within && model::Value(own_moves) > *part_.within;
  }

  // Higher is better for the mover: a fast win, then no loss, then a slow loss.
  int64_t merit(const Edge& edge) const {
    constexpr int64_t kSafe = int64_t{1} << 40;
    if (const auto plies = game_.at_most(edge.target, Outcome::loss))
      return 2 * kSafe - static_cast<int64_t>(*plies);
    const auto plies = game_.at_least(edge.target, Outcome::win);
    return plies ? static_cast<int64_t>(*plies) : kSafe;
  }

  const Edge& best_move(const Place& place) const {
    const auto edges = graph_.edges(place.first);
    return *std::max_element(edges.begin(), edges.end(),
                             [&](const Edge& a, const Edge& b) { return merit(a) < merit(b); });
  }

  const SolvedGame& game_;
  const StateGraph& graph_;
  Node start_;
  const Part& part_;
  size_t side_;
};

Ruling refutation(Inquiry& inquiry, const SolvedGame& game, Node start, const Part& part) {
  const Upset upset(game, start, part);
  Ruling ruling = Ruling::refuted_by_search(inquiry.site().covered(game.graph()),
                                            opposite_of(inquiry.spec(), part), upset.line());
  // A plain win does not show that it comes within K moves.
  if (part.wins || !part.within) ruling.counterplay = upset.counterplay();
  if (ruling.counterplay) ruling.grounds = Ruling::Grounds::counterplay;
  return ruling;
}

Ruling interpreted_result(Inquiry& inquiry) {
  const StateGraph graph = inquiry.site().graph({});
  const SolvedGame game(graph);
  Node decided = 0;
  for (Node start = 0; start < graph.start_count(); ++start) {
    std::optional<ResultClaim> claimed;
    try {
      claimed = ResultClaim::at(inquiry, graph.state(start));
    } catch (const model::Fault&) {
      return Ruling::refuted_by(graph.trace_to(start));
    }
    if (!claimed) continue;
    bool known = true;
    for (const Part& part : claimed->parts) {
      const auto wins = can_force(game, start, part);
      if (wins && *wins != part.wins) return refutation(inquiry, game, start, part);
      known = known && wins;
    }
    decided += known ? 1 : 0;
  }
  // A start's value may be certain though the graph goes on.
  const bool all = graph.all_starts() && decided == graph.start_count();
  Ruling ruling = Ruling::unrefuted(inquiry.site().covered(graph), decided > 0, all);
  ruling.notes = test_strategy_hints(inquiry, graph);
  return ruling;
}

}  // namespace

std::optional<ResultClaim> ResultClaim::at(Inquiry& inquiry, const model::State& start) {
  const model::Claim& claim = inquiry.claim();
  if (claim.form == model::Form::drawn) return ResultClaim{{{0, false}, {1, false}}};
  if (claim.form == model::Form::never_loses) return ResultClaim{{{1 - claim.player, false}}};
  const model::Moment moment{.now = &start, .start = &start};
  const auto within = claim.count ? inquiry.evaluate(*claim.count, moment) : std::nullopt;
  const auto wins = claim.exactly_when ? inquiry.evaluate(*claim.exactly_when, moment) : model::Value(1);
  if (!wins || (claim.count && !within)) return std::nullopt;
  return ResultClaim{{{claim.player, wins->truth(), within}}};
}

std::string opposite_of(const model::Spec& spec, const Part& part) {
  const std::string player = replay::player_name(spec, part.player);
  const std::string within = part.within ? " within " + replay::counted(part.within->number(), "move") : "";
  if (!part.wins) return fmt::format("{} can force a win{}", player, within);
  return fmt::format("{} can keep {} from winning{}", replay::player_name(spec, 1 - part.player), player,
                     within);
}

Ruling rule_on_result(Inquiry& inquiry) { return rule_on_game(inquiry, interpreted_result, compiled_result); }

}  // namespace pagoda::search
