#include "route/search/greedy.hpp"

#include <queue>
#include <random>

#include "route/search/state_set.hpp"

namespace pagoda::route {
namespace {

constexpr double layers_of_a_beam = 100;  // that its work is shared among
constexpr double most_overrun = 2.5;

class Roamer {
 public:
  Roamer(Terrain& terrain, size_t words, const Tactic& tactic, Work work, unsigned seed,
         native::Budget& budget)
      : terrain_(terrain),
        words_(words),
        tactic_(tactic),
        work_(work),
        random_(seed + 1),
        seen_(words, budget) {}

  Roam run(const std::vector<Packed>& starts) {
    for (const Packed& start : starts) reach(start.data(), StateSet::no_parent);
    const bool saw_all = tactic_.order == Tactic::Order::beam         ? sweep()
                         : tactic_.order == Tactic::Order::best_first ? take_best()
                                                                      : dive();
    return {goal_ ? seen_.path_to(*goal_) : std::vector<Packed>(), saw_all, nearest_};
  }

 private:
  struct Candidate {
    uint32_t remoteness;
    uint32_t tie;
    uint32_t number;
    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  void reach(const uint64_t* state, uint32_t parent) {
    const auto [number, is_new] = seen_.insert(state, {parent, 0});
    const std::optional<Remoteness> remoteness = is_new ? terrain_.remoteness(state) : std::nullopt;
    if (!remoteness) return;
    if ((*remoteness)[0] == 0) goal_ = number;
    nearest_ = std::min(nearest_, (*remoteness)[1]);
    auto tie = static_cast<uint32_t>(random_() & 0xffff);
    if (tactic_.ties != Tactic::Ties::by_chance) {
      const auto moves = static_cast<uint32_t>(std::min<size_t>(terrain_.count_moves(state), 0xffff));
      if (moves == 0) return;
      tie |= (tactic_.ties == Tactic::Ties::fewest_moves ? moves : 0xffff - moves) << 16;
    }
    found_.push_back({(*remoteness)[tactic_.guess], tie, number});
  }

  void expand(uint32_t number) {
    terrain_.expand(seen_[number], next_);
    for (size_t i = 0; i < next_.size(); i += words_) seen_.prefetch(&next_[i]);
    spend((seen_.work() + 0.03) * static_cast<Work>(next_.size()) / static_cast<Work>(words_));
    for (size_t i = 0; i < next_.size(); i += words_) reach(&next_[i], number);
  }

  // These return whether they have seen every state.
  bool take_best() {
    std::priority_queue<Candidate, std::deque<Candidate>, std::greater<>> open;
    for (const Work end = spent() + work_; !goal_ && spent() < end;) {
      for (const Candidate& each : found_) open.push(each);
      found_.clear();
      if (open.empty()) return true;
      spend(0.1);
      const uint32_t best = open.top().number;
      open.pop();
      expand(best);
    }
    return false;
  }

  bool dive() {
    std::deque<uint32_t> open;
    for (const Work end = spent() + work_; !goal_ && spent() < end;) {
      std::ranges::sort(found_, std::greater<>());
      for (const Candidate& each : found_) open.push_back(each.number);
      found_.clear();
      if (open.empty()) return true;
      const uint32_t latest = open.back();
      open.pop_back();
      expand(latest);
    }
    return false;
  }

  bool sweep() {
    bool kept_all = true;
    for (const Work end = spent() + most_overrun * work_; !goal_ && spent() < end;) {
      if (found_.empty()) return kept_all;
      std::vector<Candidate> layer = std::exchange(found_, {});
      const Work end_of_layer = spent() + work_ / layers_of_a_beam;
      std::make_heap(layer.begin(), layer.end(), std::greater<>());
      do {
        std::pop_heap(layer.begin(), layer.end(), std::greater<>());
        expand(layer.back().number);
        layer.pop_back();
      } while (!layer.empty() && !goal_ && (spent() < end_of_layer || found_.empty()));
      kept_all = kept_all && layer.empty();
    }
    return false;
  }

  Terrain& terrain_;
  size_t words_;
  Tactic tactic_;
  Work work_;
  std::minstd_rand random_;
  StateSet seen_;
  Packed next_;
  std::vector<Candidate> found_;
  std::optional<uint32_t> goal_;
  uint32_t nearest_ = UINT32_MAX;
};

}  // namespace

Roam roam(Terrain& terrain, const std::vector<Packed>& starts, const Tactic& tactic, Work work, unsigned seed,
          native::Budget& budget) try {
  return Roamer(terrain, starts[0].size(), tactic, work, seed, budget).run(starts);
} catch (const native::OutOfMemory&) {
  return {};
}

std::vector<Packed> shortened(Terrain& terrain, const std::vector<Packed>& path) {
  std::map<Packed, size_t> places;
  for (size_t place = 0; place < path.size(); ++place) places[path[place]] = place;
  const size_t words = path[0].size();
  std::vector<Packed> shorter = {path[0]};
  Packed next;
  for (size_t place = 0; place + 1 < path.size(); shorter.push_back(path[place])) {
    terrain.expand(path[place++].data(), next);
    for (size_t i = 0; i < next.size(); i += words) {
      const auto found = places.find({&next[i], &next[i] + words});
      if (found != places.end()) place = std::max(place, found->second);
    }
  }
  return shorter;
}

}  // namespace pagoda::route
