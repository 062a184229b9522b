#include <cstring>

#include "route/search/optimal.hpp"

namespace pagoda::route {
namespace {

constexpr size_t deepest_play = 2000;
constexpr int64_t tries_between_payments = 4096;

class IdaStar {
 public:
  IdaStar(const Puzzle& puzzle, const Estimate& estimate, Sequels& sequels, Work work)
      : puzzle_(puzzle),
        estimate_(estimate),
        sequels_(sequels),
        end_(spent() + work),
        stride_((puzzle.variables.size() + chunk - 1) / chunk * chunk),
        line_(stride_ * (deepest_play + 1)) {}

  Attempt run(Cost least, Cost most) {
    for (Cost bound = least; bound <= most && bound != no_play; bound += std::min(excess_, no_play - bound)) {
      excess_ = no_play;
      for (const State& start : puzzle_.starts) {
        std::ranges::copy(start, line_.begin());
        const Keys keys = estimate_.keys_of(start.data());
        const Cost left = estimate_.of(start.data(), keys);
        if (!is_within(left, bound) || !descend(line_.data(), keys, sequels_.none(), left, bound)) continue;
        Attempt attempt{bound};
        for (const Value* state = line_.data(); goal_ != nullptr && state <= goal_; state += stride_)
          attempt.path.push_back(puzzle_.packed(state));
        return attempt;
      }
    }
    return {no_play};
  }

 private:
  static constexpr size_t chunk = 16;  // bytes that are copied at once

  bool is_within(Cost needed, Cost allowed, Cost cost = 0) {
    if (needed + cost <= allowed && needed < dead_end) return true;
    excess_ = std::min(excess_, needed < dead_end ? needed + cost - allowed : no_play);
    return false;
  }

  // False once the work is spent.
  bool pay() {
    spend(static_cast<Work>(std::exchange(tries_, 0)) * estimate_.work() +
          static_cast<Work>(std::exchange(tests_, 0)) * 0.001);
    return spent() < end_;
  }

  // True at the goal, and when the work is spent. No play is cheaper than the bound, so one within it is
  // cheapest.
  bool descend(Value* state, const Keys& keys, size_t last, Cost left, Cost allowed) {
    if (left == 0 && puzzle_.at_goal.any(state)) {
      goal_ = state;
      return true;
    }
    if (++tries_ > tries_between_payments && !pay()) return true;
    Value* const next = state + stride_;
    if (next == line_.data() + line_.size()) throw Unsupported("the plays are too long");
    const std::vector<Sequels::Sequel>& sequels = sequels_.after(last);
    tests_ += std::ssize(sequels);
    for (const Sequels::Sequel& sequel : sequels) {
      const auto holds = [&](const Test& test) { return test.holds(state); };
      if (!holds(sequel.first) || !std::ranges::all_of(sequel.others, holds)) continue;
      ++tries_;
      const Keys after = estimate_.after(sequel.move, state, keys);
      const Cost still = estimate_.by_keys(after, allowed - std::min(allowed, sequel.cost));
      if (!is_within(still, allowed, sequel.cost)) continue;
      for (size_t i = 0; i < stride_; i += chunk) std::memcpy(next + i, state + i, chunk);
      puzzle_.operators[sequel.move].apply(state, next);
      if (is_within(estimate_.by_breaks(next), allowed, sequel.cost) &&
          descend(next, after, sequel.move, still, allowed - sequel.cost))
        return true;
    }
    return false;
  }

  const Puzzle& puzzle_;
  const Estimate& estimate_;
  Sequels& sequels_;
  Work end_;
  size_t stride_;
  std::vector<Value> line_;  // the states of the play at hand
  const Value* goal_ = nullptr;
  Cost excess_ = no_play;  // the least by which a play that was cut short passed the bound
  int64_t tries_ = 0;
  int64_t tests_ = 0;
};

}  // namespace

Attempt ida_star(const Puzzle& puzzle, const Estimate& estimate, Sequels& sequels, Cost least, Cost most,
                 Work work) {
  return IdaStar(puzzle, estimate, sequels, work).run(least, most);
}

}  // namespace pagoda::route
