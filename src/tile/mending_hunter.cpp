#include <algorithm>
#include <numeric>
#include <random>

#include "tile/hunters.hpp"

namespace pagoda::tile {
namespace {

// A cell grows more urgent each time that it is found bare, so gaps are driven out of where they linger.
class MendingHunter : public Hunter {
 public:
  explicit MendingHunter(const Cover& cover)
      : cover_(cover),
        owner_(cover.cells.size(), no_index),
        urgency_(cover.cells.size(), 1),
        bare_(cover.cells.size()) {
    std::iota(bare_.rbegin(), bare_.rend(), 0);
  }

  Status run(int64_t effort) override {
    while (effort > 0) {
      if (next_ == 0) begin_round();
      if (next_ == 0) return Status::found;
      const Index cell = round_[--next_];
      if (owner_[cell] != no_index) continue;
      ++urgency_[cell];
      lay(best_placement(cell));
      effort -= 4 * static_cast<int64_t>(cover_.covering[cell].size());
    }
    return Status::open;
  }

  Placements tiling() const override {
    Placements placements;
    for (Index cell = 0; cell < cover_.cell_count(); ++cell) {
      if (cover_.placements[owner_[cell]][0] == cell) placements.push_back(owner_[cell]);
    }
    return placements;
  }

  std::vector<Index> trouble() const override {
    constexpr int radius = 6;
    const auto hardest =
        static_cast<size_t>(std::max_element(urgency_.begin(), urgency_.end()) - urgency_.begin());
    const shapes::Cell centre = cover_.cells[hardest];
    std::vector<Index> near;
    for (Index cell = 0; cell < cover_.cell_count(); ++cell) {
      const shapes::Cell at = cover_.cells[cell];
      if (std::abs(at.x - centre.x) <= radius && std::abs(at.y - centre.y) <= radius) near.push_back(cell);
    }
    std::stable_sort(near.begin(), near.end(), [&](Index a, Index b) { return urgency_[a] > urgency_[b]; });
    return near;
  }

 private:
  void begin_round() {
    round_.swap(bare_);
    bare_.clear();
    std::erase_if(round_, [&](Index cell) { return owner_[cell] != no_index; });
    next_ = round_.size();
  }

  int64_t urgency_of(Index placement) const {
    int64_t sum = 0;
    for (const Index cell : cover_.placements[placement]) sum += urgency_[cell];
    return sum;
  }

  const Placements& in_the_way(Index placement) {
    rivals_.clear();
    for (const Index cell : cover_.placements[placement]) {
      if (owner_[cell] != no_index &&
          std::find(rivals_.begin(), rivals_.end(), owner_[cell]) == rivals_.end()) {
        rivals_.push_back(owner_[cell]);
      }
    }
    return rivals_;
  }

  Index best_placement(Index cell) {
    Index best = no_index;
    std::pair<int64_t, uint64_t> best_gain;
    for (const Index placement : cover_.covering[cell]) {
      std::pair<int64_t, uint64_t> gain(urgency_of(placement), random_());
      for (const Index rival : in_the_way(placement)) gain.first -= urgency_of(rival);
      if (best == no_index || gain > best_gain) std::tie(best, best_gain) = std::pair(placement, gain);
    }
    return best;
  }

  void lay(Index placement) {
    for (const Index rival : in_the_way(placement)) {
      for (const Index cell : cover_.placements[rival]) {
        owner_[cell] = no_index;
        bare_.push_back(cell);
      }
    }
    for (const Index cell : cover_.placements[placement]) owner_[cell] = placement;
  }

  const Cover& cover_;
  std::vector<Index> owner_;
  std::vector<int64_t> urgency_;
  std::vector<Index> bare_;   // left bare since this round began
  std::vector<Index> round_;  // the first `next_` of these are still to be covered
  size_t next_ = 0;
  Placements rivals_;
  std::minstd_rand random_;
};

}  // namespace

std::unique_ptr<Hunter> mending_hunter(const Cover& cover) { return std::make_unique<MendingHunter>(cover); }

}  // namespace pagoda::tile
