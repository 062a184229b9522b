#include <algorithm>

#include "search/quest.hpp"
#include "search/state_store.hpp"

namespace pagoda::search {
namespace {

// Enough moves are kept at each step to go on from; the rest would only fill the memory.
constexpr size_t kMostCandidates = 4096;

struct Candidate {
  model::Action action;
  model::State state;
  double distance = 0;
};

// A state on the current play, with its moves in the order of trying.
struct Frame {
  std::vector<Candidate> candidates;
  size_t tried = 0;
  // Moves already tried from an earlier state, which commute with all played since; and where they lead now.
  std::vector<Candidate> asleep;
};

class DepthFirst {
 public:
  DepthFirst(const Quest& quest, bool part_by_part)
      : quest_(quest),
        interpreter_(quest.interpreter),
        part_by_part_(part_by_part),
        visited_(interpreter_.instance().cell_count, interpreter_.spec().players.has_value()) {}

  std::optional<Plan> run() {
    if (first_unmet(quest_.start) == nullptr) return Plan{};
    visited_.intern(quest_.start);
    path_.push_back(frame_for(quest_.start, {}));
    while (!path_.empty() && work_ < quest_.effort) {
      quest_.deadline.enforce();
      Frame& frame = path_.back();
      if (frame.tried == frame.candidates.size()) {
        path_.pop_back();
        continue;
      }
      const Candidate& next = frame.candidates[frame.tried++];
      if (first_unmet(next.state) == nullptr) return plan();
      if (is_worth_entering(next.state)) path_.push_back(frame_for(next.state, still_asleep(frame, next)));
    }
    return std::nullopt;
  }

 private:
  double distance(const Conjunct& part, const model::State& state) {
    return part.distance(interpreter_, {.now = &state, .start = &quest_.start});
  }

  const Conjunct* first_unmet(const model::State& state) {
    const auto part = std::find_if(quest_.goal.begin(), quest_.goal.end(),
                                   [&](const Conjunct& each) { return distance(each, state) > 0; });
    return part == quest_.goal.end() ? nullptr : &*part;
  }

  bool is_worth_entering(const model::State& state) {
    if (path_.size() >= quest_.most_moves || !interpreter_.within_windows(state, quest_.reach)) return false;
    const size_t known = visited_.size();
    return visited_.intern(state) == known && !quest_.pruning.is_hopeless(state);
  }

  std::vector<Candidate> still_asleep(const Frame& frame, const Candidate& next) {
    std::vector<Candidate> asleep;
    const auto keep_if_commuting = [&](const Candidate& other) {
      ++work_;
      auto there = interpreter_.play(next.state, other.action);
      if (there && there == interpreter_.play(other.state, next.action))
        asleep.push_back({other.action, std::move(*there)});
    };
    if (part_by_part_) return asleep;
    std::for_each(frame.asleep.begin(), frame.asleep.end(), keep_if_commuting);
    std::for_each_n(frame.candidates.begin(), frame.tried - 1, keep_if_commuting);
    return asleep;
  }

  Frame frame_for(const model::State& state, std::vector<Candidate> asleep) {
    Frame frame{{}, 0, std::move(asleep)};
    ++work_;
    const auto collect = [&](const model::Action& action, model::State&& next) {
      const auto is_this = [&](const Candidate& other) { return other.action == action; };
      if (std::none_of(frame.asleep.begin(), frame.asleep.end(), is_this))
        frame.candidates.push_back({action, std::move(next)});
      return frame.candidates.size() < kMostCandidates;
    };
    interpreter_.for_each_move(state, collect, quest_.reach);
    if (part_by_part_) {
      const Conjunct& part = *first_unmet(state);
      std::erase_if(frame.candidates, [&](const Candidate& each) { return distance(part, each.state) > 0; });
      return frame;
    }
    work_ += frame.candidates.size();
    for (Candidate& each : frame.candidates) {
      for (const Conjunct& part : quest_.goal) each.distance += distance(part, each.state);
    }
    std::stable_sort(frame.candidates.begin(), frame.candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.distance < b.distance; });
    return frame;
  }

  Plan plan() const {
    Plan moves;
    moves.reserve(path_.size());
    for (const Frame& frame : path_) moves.push_back(frame.candidates[frame.tried - 1].action);
    return moves;
  }

  const Quest& quest_;
  model::Interpreter& interpreter_;
  bool part_by_part_;
  StateStore visited_;
  std::vector<Frame> path_;
  uint64_t work_ = 0;
};

}  // namespace

std::optional<Plan> plan_part_by_part(const Quest& quest) {
  return quest.goal.size() > 1 ? DepthFirst(quest, true).run() : std::nullopt;
}

std::optional<Plan> plan_depth_first(const Quest& quest) { return DepthFirst(quest, false).run(); }

}  // namespace pagoda::search
