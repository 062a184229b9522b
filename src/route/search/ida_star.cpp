#include <cstring>
#include <span>

#include "route/search/optimal.hpp"
#include "route/search/sequels.hpp"

namespace pagoda::route {
namespace {

constexpr size_t deepest_play = 1000;
constexpr Work most_tries_between_payments = 4096;

// No play costs less than `bound_`, so the first that is found within it is a cheapest one.
class IdaStar : public OptimalSearch {
 public:
  explicit IdaStar(const Puzzle& puzzle)
      : puzzle_(puzzle),
        sequels_(puzzle),
        stride_((puzzle.variables.size() + chunk - 1) / chunk * chunk),
        line_(stride_ * (deepest_play + 1)),
        trail_(deepest_play) {}

  Attempt run(const Estimate& estimate, Cost most, Work work) override {
    estimate_ = &estimate;
    end_ = spent() + work;
    tries_between_payments_ = static_cast<int64_t>(std::min(4 + work, most_tries_between_payments));
    for (; bound_ <= most;
         bound_ += std::min(std::exchange(excess_, no_play), no_play - bound_), start_ = 0) {
      for (; start_ < puzzle_.starts.size(); ++start_, trail_length_ = 0) {
        const State& start = puzzle_.starts[start_];
        std::ranges::copy(start, line_.begin());
        const Keys keys = estimate.keys_of(start.data());
        const Cost left = estimate.of(start.data(), keys);
        if (!is_within(0, left, bound_) || !descend(0, keys, sequels_.none(), left, bound_)) continue;
        Attempt attempt{bound_};
        for (size_t depth = 0; depth < found_states_; ++depth)
          attempt.path.push_back(puzzle_.packed(&line_[depth * stride_]));
        return attempt;
      }
    }
    return {no_play};
  }

 private:
  static constexpr size_t chunk = 16;  // bytes that are copied at once

  bool is_within(Cost cost, Cost left, Cost allowed) {
    if (cost + left <= allowed && left < dead_end) return true;
    excess_ = std::min(excess_, left < dead_end ? cost + left - allowed : no_play);
    return false;
  }

  // False once the work is spent.
  bool pay() {
    spend(static_cast<Work>(std::exchange(tries_, 0)) * estimate_->work() +
          static_cast<Work>(std::exchange(tests_, 0)) * 0.001);
    return spent() < end_;
  }

  // True at the goal, and when the work is spent.
  bool descend(size_t depth, const Keys& keys, size_t last, Cost left, Cost allowed) {
    const Value* const state = &line_[depth * stride_];
    if (left == 0 && puzzle_.at_goal.any(state)) {
      found_states_ = depth + 1;
      return true;
    }
    if (++tries_ > tries_between_payments_ && depth >= trail_length_ && !pay()) {
      trail_length_ = depth;
      return true;
    }
    if (depth == deepest_play) throw Unsupported("the plays are too long");
    const Estimate& estimate = *estimate_;
    Value* const next = &line_[(depth + 1) * stride_];
    const std::span<const Sequels::Sequel> sequels = sequels_.after(last);
    tests_ += std::ssize(sequels);
    for (size_t i = depth < trail_length_ ? trail_[depth] : 0; i < sequels.size(); ++i, trail_length_ = 0) {
      const Sequels::Sequel& sequel = sequels[i];
      const auto holds = [&](const Test& test) { return test.holds(state); };
      if (!holds(sequel.first) || !std::ranges::all_of(sequel.others, holds)) continue;
      ++tries_;
      const Keys after = estimate.after(sequel.move, state, keys);
      const Cost still = estimate.by_keys(after, allowed - sequel.cost);
      if (!is_within(sequel.cost, still, allowed)) continue;
      for (size_t at = 0; at < stride_; at += chunk) std::memcpy(next + at, state + at, chunk);
      puzzle_.operators[sequel.move].apply(state, next);
      if (!is_within(sequel.cost, estimate.by_breaks(next), allowed) ||
          !descend(depth + 1, after, sequel.move, still, allowed - sequel.cost))
        continue;
      trail_[depth] = i;
      return true;
    }
    return false;
  }

  const Puzzle& puzzle_;
  Sequels sequels_;
  const Estimate* estimate_ = nullptr;
  Work end_ = 0;
  int64_t tries_between_payments_ = 0;
  int64_t tries_ = 0;
  int64_t tests_ = 0;
  size_t stride_;
  std::vector<Value> line_;  // the states of the play at hand
  size_t found_states_ = 0;

  Cost bound_ = 0;
  Cost excess_ = no_play;  // the least by which a play that was cut short passed the bound
  // Where the last run stopped: a start, and which sequel it took at each depth. All before that is searched.
  size_t start_ = 0;
  std::vector<size_t> trail_;
  size_t trail_length_ = 0;
};

}  // namespace

std::unique_ptr<OptimalSearch> ida_star(const Puzzle& puzzle) {
  return Sequels::suits(puzzle) ? std::make_unique<IdaStar>(puzzle) : nullptr;
}

}  // namespace pagoda::route
