#include <deque>

#include "route/search/optimal.hpp"
#include "route/search/state_set.hpp"

namespace pagoda::route {
namespace {

constexpr Cost dearest_play = 1'000'000'000;

// A state that is reached more cheaply is queued again, so an estimate need only be a lower bound.
class AStar : public OptimalSearch {
 public:
  AStar(const Puzzle& puzzle, native::Budget& budget)
      : puzzle_(puzzle), seen_(puzzle.words, budget), state_(puzzle.starts[0]) {
    for (const State& start : puzzle.starts)
      reach(puzzle.packed(start.data()).data(), {StateSet::no_parent, 0}, 0);
  }

  Attempt run(const Estimate& estimate, Cost most, Work work) override {
    const Work end = spent() + work;
    while (!open_.empty() && open_.begin()->first <= most) {
      auto& [total, equals] = *open_.begin();
      if (equals.empty()) {
        open_.erase(open_.begin());
        continue;
      }
      at_least_ = std::max(at_least_, total);
      if (total > dearest_play) throw Unsupported("plays cost too much");
      if (spent() > end) return {at_least_};
      const auto [number, cost] = equals.back();
      equals.pop_back();
      if (seen_.link(number).cost != cost) continue;
      spend(0.05 + estimate.work() + 0.005 * static_cast<Work>(state_.size()));
      puzzle_.variables.unpack(seen_[number], state_.data());
      const Keys keys = estimate.keys_of(state_.data());
      const Cost left = estimate.of(state_.data(), keys);
      if (left >= dead_end) continue;
      if (cost + left > total) {
        open_[cost + left].emplace_back(number, cost);  // it was queued by a weaker estimate
      } else if (left == 0 && puzzle_.at_goal.any(state_.data())) {
        return {cost, seen_.path_to(number)};
      } else {
        expand(number, estimate, keys, most);
      }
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

  void expand(uint32_t number, const Estimate& estimate, const Keys& keys, Cost most) {
    const Cost cost = seen_.link(number).cost;
    const size_t words = puzzle_.words;
    Work work = puzzle_.legal.work();
    children_.clear();
    costs_.clear();
    puzzle_.legal.for_each(state_.data(), [&](size_t index) {
      const Operator& move = puzzle_.operators[index];
      work += estimate.work() + 0.003 * static_cast<Work>(move.effects.size());
      next_ = state_;
      move.apply(state_.data(), next_.data());
      const Cost left = estimate.of(next_.data(), estimate.after(index, state_.data(), keys));
      if (left >= dead_end || cost + move.cost + left > most) return;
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
  Cost at_least_ = 0;
  StateSet seen_;
  std::map<Cost, std::deque<std::pair<uint32_t, Cost>>> open_;  // by cost plus estimate; the latest first
  State state_;
  State next_;
  Packed children_;
  std::vector<std::pair<Cost, Cost>> costs_;
};

}  // namespace

std::unique_ptr<OptimalSearch> a_star(const Puzzle& puzzle, native::Budget& budget) {
  return std::make_unique<AStar>(puzzle, budget);
}

}  // namespace pagoda::route
