#include <algorithm>

#include "search/graph/state_store.hpp"
#include "search/hunt/planning.hpp"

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
  DepthFirst(const PlanningProblem& problem, bool part_by_part)
      : problem_(problem),
        interpreter_(problem.interpreter),
        part_by_part_(part_by_part),
        visited_(interpreter_.instance().cell_count, interpreter_.spec().players.has_value()) {}

  std::optional<Plan> run() {
    if (first_unmet(problem_.start) == nullptr) return Plan{};
    visited_.intern(problem_.start);
    enter(frame_for(problem_.start, {}));
    while (!path_.empty() && work_ < problem_.effort && held_ < problem_.most_states) {
      Frame& frame = path_.back();
      if (frame.tried == frame.candidates.size()) {
        held_ -= frame.candidates.size() + frame.asleep.size();
        path_.pop_back();
        continue;
      }
      const Candidate& next = frame.candidates[frame.tried++];
      if (first_unmet(next.state) == nullptr) return plan();
      if (is_worth_entering(next.state)) enter(frame_for(next.state, still_asleep(frame, next)));
    }
    return std::nullopt;
  }

 private:
  void enter(Frame frame) {
    held_ += frame.candidates.size() + frame.asleep.size();
    path_.push_back(std::move(frame));
  }

  double distance(const Conjunct& part, const model::State& state) {
    return part.distance(interpreter_, {.now = &state, .start = &problem_.start});
  }

  const Conjunct* first_unmet(const model::State& state) {
    const auto part =
        std::ranges::find_if(problem_.goal, [&](const Conjunct& each) { return distance(each, state) > 0; });
    return part == problem_.goal.end() ? nullptr : &*part;
  }

  bool is_worth_entering(const model::State& state) {
    if (path_.size() >= problem_.most_moves || !interpreter_.within_windows(state, problem_.reach))
      return false;
    const size_t known = visited_.size();
    return visited_.intern(state) == known && !problem_.pruning.is_hopeless(state);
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
    std::ranges::for_each(frame.asleep, keep_if_commuting);
    std::for_each_n(frame.candidates.begin(), frame.tried - 1, keep_if_commuting);
    return asleep;
  }

  Frame frame_for(const model::State& state, std::vector<Candidate> asleep) {
    Frame frame{{}, 0, std::move(asleep)};
    ++work_;
    const auto collect = [&](const model::Action& action, model::State&& next) {
      const auto is_this = [&](const Candidate& other) { return other.action == action; };
      if (std::ranges::none_of(frame.asleep, is_this)) frame.candidates.push_back({action, std::move(next)});
      return frame.candidates.size() < std::min(kMostCandidates, problem_.most_states);
    };
    interpreter_.for_each_move(state, collect, problem_.reach);
    if (part_by_part_) {
      const Conjunct& part = *first_unmet(state);
      std::erase_if(frame.candidates, [&](const Candidate& each) { return distance(part, each.state) > 0; });
      return frame;
    }
    work_ += frame.candidates.size();
    for (Candidate& each : frame.candidates) {
      for (const Conjunct& part : problem_.goal) each.distance += distance(part, each.state);
    }
    std::ranges::stable_sort(frame.candidates,
                             [](const Candidate& a, const Candidate& b) { return a.distance < b.distance; });
    return frame;
  }

  Plan plan() const {
    return mapped(path_, [](const Frame& frame) { return frame.candidates[frame.tried - 1].action; });
  }

  const PlanningProblem& problem_;
  model::Interpreter& interpreter_;
  bool part_by_part_;
  StateStore visited_;
  std::vector<Frame> path_;
  uint64_t work_ = 0;
  size_t held_ = 0;  // states, in the frames
};

}  // namespace

std::optional<Plan> plan_part_by_part(const PlanningProblem& problem) {
  return problem.goal.size() > 1 ? DepthFirst(problem, true).run() : std::nullopt;
}

std::optional<Plan> plan_depth_first(const PlanningProblem& problem) {
  return DepthFirst(problem, false).run();
}

}  // namespace pagoda::search
