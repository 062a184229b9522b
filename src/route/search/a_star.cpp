#include <deque>

#include "route/search/optimal.hpp"
#include "route/search/state_set.hpp"

namespace pagoda::route {
namespace {

constexpr Cost dearest_play = 1'000'000'000;

class AStar {
 public:
  AStar(const Puzzle& puzzle, const Estimate& estimate, Cost most, native::Budget& budget)
      : puzzle_(puzzle),
        estimate_(estimate),
        most_(most),
        seen_(puzzle.words, budget),
        state_(puzzle.starts[0]) {}

  // A state that is reached more cheaply is queued again, so the estimate need only be a lower bound.
  Attempt run(Work work) {
    const Work end = spent() + work;
    for (const State& start : puzzle_.starts) {
      const Cost left = estimate_.of(start.data());
      if (left < dead_end && left <= most_)
        reach(puzzle_.packed(start.data()).data(), {StateSet::no_parent, 0}, left);
    }
    Cost at_least = 0;
    while (!open_.empty()) {
      const auto best = open_.begin();
      if (best->second.empty()) {
        open_.erase(best);
        continue;
      }
      at_least = std::max(at_least, best->first);
      if (at_least > dearest_play) throw Unsupported("plays cost too much");
      if (spent() > end) return {at_least};
      const auto [number, cost] = best->second.back();
      best->second.pop_back();
      if (seen_.link(number).cost != cost) continue;
      puzzle_.variables.unpack(seen_[number], state_.data());
      if (cost == best->first && puzzle_.at_goal.any(state_.data())) return {cost, seen_.path_to(number)};
      expand(number, cost);
    }
    return {no_play};
  }

 private:
  void reach(const uint64_t* state, StateSet::Link link, Cost left) {
    const auto [number, is_new] = seen_.insert(state, link);
    if (!is_new && seen_.link(number).cost <= link.cost) return;
    seen_.relink(number, link);
    open_[link.cost + left].emplace_back(number, link.cost);
  }

  void expand(uint32_t number, Cost cost) {
    const Keys keys = estimate_.keys_of(state_.data());
    const size_t words = puzzle_.words;
    Work work = 0.03 + puzzle_.legal.work() + 0.004 * static_cast<Work>(state_.size());
    children_.clear();
    costs_.clear();
    puzzle_.legal.for_each(state_.data(), [&](size_t index) {
      const Operator& move = puzzle_.operators[index];
      work += estimate_.work() + 0.003 * static_cast<Work>(move.effects.size());
      next_ = state_;
      move.apply(state_.data(), next_.data());
      const Cost left = estimate_.of(next_.data(), estimate_.after(index, state_.data(), keys));
      if (left >= dead_end || cost + move.cost + left > most_) return;
      children_.insert(children_.end(), seen_[number], seen_[number] + words);
      uint64_t* const child = &children_[children_.size() - words];
      for (const Effect& effect : move.effects)
        puzzle_.variables[effect.variable].store(child, next_[effect.variable]);
      seen_.prefetch(child);
      costs_.emplace_back(cost + move.cost, left);
    });
    spend(work + seen_.work() * static_cast<Work>(costs_.size()));
    for (size_t i = 0; i < costs_.size(); ++i)
      reach(&children_[i * words], {number, costs_[i].first}, costs_[i].second);
  }

  const Puzzle& puzzle_;
  const Estimate& estimate_;
  Cost most_;
  StateSet seen_;
  std::map<Cost, std::deque<std::pair<uint32_t, Cost>>> open_;  // by cost plus estimate; the latest first
  State state_;
  State next_;
  Packed children_;
  std::vector<std::pair<Cost, Cost>> costs_;
};

}  // namespace

Attempt a_star(const Puzzle& puzzle, const Estimate& estimate, Cost most, Work work, native::Budget& budget) {
  return AStar(puzzle, estimate, most, budget).run(work);
}

}  // namespace pagoda::route
