#include "discover/plays/maze.hpp"

#include <set>

namespace pagoda::discover {
namespace {

constexpr size_t most_maze_starts = 4;
constexpr size_t most_exits = 400;
constexpr size_t deepest_dive = 120;
constexpr Work kPlacedState = 1;
constexpr Work kPlacedCell = 0.1;
constexpr Work kFollowedExit = 0.1;

}  // namespace

Term restriction_of(const model::Claim& claim) {
  return conjunction(merged({{claim.restriction, claim.exactly_when}}));
}

Maze::Maze(const model::InstancePtr& instance, const model::Claim& claim)
    : rules_(instance), goal_(claim.subject) {
  const auto has_few_arguments = [](const model::Move& move) { return move.arguments.size() < 2; };
  reach_.widening = std::ranges::all_of(instance->spec->moves, has_few_arguments) ? 30 : 2;
  survives([&] {
    rules_.for_each_start([&](const model::State& start) {
      starts_.push_back(node_of(start));
      return starts_.size() < most_maze_starts;
    });
  });
  if (claim.count && !starts_.empty())
    most_moves_ =
        static_cast<size_t>(std::max<int64_t>(0, value(claim.count, state(starts_[0])).value_or(0)));
}

size_t Maze::node_of(const model::State& state) {
  spend(kPlacedState + kPlacedCell * static_cast<Work>(state.cells.size() + state.changes.size()));
  const auto [entry, is_new] = places_.try_emplace(state, nodes_.size());
  if (is_new) nodes_.push_back({&entry->first});
  return entry->second;
}

bool Maze::is_goal(const model::State& state) { return value(goal_, state) == 1; }

bool Maze::is_goal(size_t node) {
  std::optional<bool>& known = nodes_[node].is_goal;
  if (!known) known = is_goal(state(node));
  return *known;
}

const std::vector<Maze::Exit>& Maze::exits(size_t node) {
  if (nodes_[node].exits) return *nodes_[node].exits;
  std::vector<Exit> found;
  const auto add = [&](const model::Action& action, model::State&& next) {
    found.push_back({action, node_of(next)});
    return found.size() < most_exits;
  };
  if (!survives([&] { rules_.for_each_move(state(node), add, reach_); })) found.clear();
  return nodes_[node].exits.emplace(std::move(found));
}

std::optional<size_t> Maze::after(size_t node, const Play& play) {
  for (const model::Action& action : play) {
    const std::vector<Exit>& all = exits(node);
    spend(kFollowedExit * static_cast<Work>(all.size()));
    const auto exit = std::ranges::find(all, action, &Exit::action);
    if (exit == all.end()) return std::nullopt;
    node = exit->to;
  }
  return node;
}

std::optional<int64_t> Maze::value(const Term& term, const model::State& state) {
  constexpr int64_t largest = int64_t{1} << 40;
  std::optional<int64_t> result;
  survives([&] {
    const model::State* start = starts_.empty() ? &state : &this->state(starts_[0]);
    const model::Value value = rules_.evaluate(*term.expr(), {&state, nullptr, start});
    if (!value.is_collection() && value.number().is_small() && abs(value.number()) < largest)
      result = value.number().small();
  });
  return result;
}

std::optional<Play> Maze::nearest(size_t from, Work most, Taking taking,
                                  const std::function<bool(size_t)>& is_wanted) {
  struct Visit {
    size_t node = 0;
    size_t parent = 0;
    const model::Action* action = nullptr;
  };
  const Work end = spent() + most;
  std::vector<Visit> visits = {{from}};
  std::set<size_t> seen = {from};
  bool found = !is_wanted && is_goal(from);
  for (size_t next = 0; !found && next < visits.size() && spent() < end; ++next) {
    const std::vector<Exit>& all = exits(visits[next].node);
    for (size_t i = 0; i < all.size(); ++i) {
      const Exit& exit = all[taking == Taking::last ? all.size() - 1 - i : i];
      spend(kFollowedExit);
      if (found || !seen.insert(exit.to).second) continue;
      visits.push_back({exit.to, next, &exit.action});
      found = is_wanted ? is_wanted(exit.to) : is_goal(exit.to);
    }
  }
  if (!found) return std::nullopt;
  Play play;
  for (size_t at = visits.size() - 1; at != 0; at = visits[at].parent) play.push_back(*visits[at].action);
  std::ranges::reverse(play);
  return play;
}

std::optional<Play> Maze::dive(size_t from, Work most, Taking taking) {
  const Work end = spent() + most;
  std::set<size_t> seen;
  Play play;
  const std::function<bool(size_t)> leads_on = [&](size_t node) {
    spend(kFollowedExit);
    if (is_goal(node)) return true;
    if (play.size() >= std::min(most_moves_, deepest_dive) || spent() > end || !seen.insert(node).second)
      return false;
    const std::vector<Exit>& all = exits(node);
    for (size_t i = 0; i < all.size(); ++i) {
      const Exit& exit = all[taking == Taking::last ? all.size() - 1 - i : i];
      play.push_back(exit.action);
      if (leads_on(exit.to)) return true;
      play.pop_back();
    }
    return false;
  };
  return leads_on(from) ? std::optional(play) : std::nullopt;
}

}  // namespace pagoda::discover
