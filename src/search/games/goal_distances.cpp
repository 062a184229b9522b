#include "search/games/goal_distances.hpp"

#include <gmpxx.h>

#include <numeric>

#include "search/graph/charts.hpp"

namespace pagoda::search {
namespace {

using native::Chart;

constexpr uint32_t kNoWay = std::numeric_limits<uint32_t>::max();
constexpr Work kChartedMove = 0.02;

void spend_on_moves(size_t moves) { spend(kChartedMove * static_cast<Work>(1 + moves)); }

// The moves along which a solution may go on, turned round.
class WaysBack {
 public:
  explicit WaysBack(const Chart& chart) : chart_(chart), begins_(size_t{chart.size()} + 1) {
    for_each_move([&](Node /*from*/, Node to) { ++begins_[to]; });
    std::partial_sum(begins_.begin(), begins_.end(), begins_.begin());
    sources_.resize(begins_.back());
    for_each_move([&](Node from, Node to) { sources_[--begins_[to]] = from; });
  }

  // To the nearest of the places that are `wanted`. `order` gets those that reach one, the nearest first.
  std::vector<uint32_t> distances(bool (*wanted)(const Chart::Place&), std::vector<Node>& order) const {
    std::vector distance(chart_.size(), kNoWay);
    for (Node node = 0; node < chart_.size(); ++node) {
      if (!wanted(chart_.places[node])) continue;
      distance[node] = 0;
      order.push_back(node);
    }
    for (size_t next = 0; next < order.size(); ++next) {
      const Node node = order[next];
      spend_on_moves(begins_[size_t{node} + 1] - begins_[node]);
      for (uint64_t i = begins_[node]; i < begins_[size_t{node} + 1]; ++i) {
        if (distance[sources_[i]] != kNoWay) continue;
        distance[sources_[i]] = distance[node] + 1;
        order.push_back(sources_[i]);
      }
    }
    return distance;
  }

 private:
  void for_each_move(const auto& visit) const {
    for (Node from = 0; from < chart_.size(); ++from) {
      spend_on_moves(chart_.successors(from).size());
      if (chart_.places[from].is_goal || chart_.places[from].goal_faults) continue;
      for (const Node to : chart_.successors(from)) visit(from, to);
    }
  }

  const Chart& chart_;
  std::vector<uint64_t> begins_;
  std::vector<Node> sources_;
};

}  // namespace

GoalDistances::GoalDistances(const Chart& chart) : chart_(chart) {
  const WaysBack ways(chart);
  to_goal_ = ways.distances([](const Chart::Place& place) { return place.is_goal; }, nearest_first_);
  std::vector<Node> order;
  to_hidden_ = ways.distances(
      [](const Chart::Place& place) { return place.hides_moves && !place.is_goal && !place.goal_faults; },
      order);
}

std::optional<uint64_t> GoalDistances::distance(Node node) const {
  return to_goal_[node] == kNoWay ? std::nullopt : std::optional<uint64_t>(to_goal_[node]);
}

// A hidden move may lead straight to the goal.
std::optional<uint64_t> GoalDistances::at_least(Node node) const {
  return to_hidden_[node] < to_goal_[node] ? uint64_t{to_hidden_[node]} + 1 : distance(node);
}

std::map<Node, evidence::Remoteness> GoalDistances::remoteness(const std::vector<Node>& nodes) const {
  std::map<Node, evidence::Remoteness> found;
  uint64_t farthest = 0;
  for (const Node node : nodes) {
    found[node] = {chart_.state(node), distance(node), at_least(node), "0",
                   to_hidden_[node] >= to_goal_[node]};
    farthest = std::max(farthest, distance(node).value_or(0));
  }
  std::vector<mpz_class> solutions(chart_.size());
  auto oldest = nearest_first_.begin();
  for (const Node node : nearest_first_) {
    if (to_goal_[node] > farthest) break;
    // The counts may be long, so only two levels keep theirs.
    for (; to_goal_[*oldest] + 1 < to_goal_[node]; ++oldest) mpz_class().swap(solutions[*oldest]);
    mpz_class& count = solutions[node];
    if (to_goal_[node] == 0) count = 1;
    for (const Node next : chart_.successors(node)) {
      if (to_goal_[node] > 0 && to_goal_[next] == to_goal_[node] - 1) count += solutions[next];
    }
    spend_on_moves(chart_.successors(node).size() + mpz_size(count.get_mpz_t()));
    if (const auto asked = found.find(node); asked != found.end()) asked->second.solutions = count.get_str();
  }
  return found;
}

std::vector<Node> GoalDistances::shortest_solution(Node node) const {
  std::vector<Node> path{node};
  for (uint32_t left = to_goal_[node]; left > 0; --left)
    path.push_back(*std::ranges::find(chart_.successors(path.back()), left - 1,
                                      [&](Node next) { return to_goal_[next]; }));
  return path;
}

std::vector<Node> GoalDistances::shortest_blunder() const {
  return shortest_path(
      chart_, [&](Node start) { return distance(start).has_value(); },
      [&](Node node) { return !at_least(node); });
}

}  // namespace pagoda::search
