#include <algorithm>
#include <numeric>
#include <random>

#include "support/lists.hpp"
#include "tile/methods.hpp"

namespace pagoda::tile {
namespace {

// A cell grows more urgent each time that it is found bare, so gaps are driven out of where they linger.
class LocalSearch : public Search {
 public:
  explicit LocalSearch(const Cover& cover)
      : cover_(cover),
        owner_(cover.cell_count()),
        urgency_(cover.cell_count(), 1),
        bare_(cover.cell_count()) {
    std::iota(bare_.rbegin(), bare_.rend(), 0);
  }

  Placements tiling() const override {
    Placements placements;
    for (Index cell = 0; cell < cover_.cell_count(); ++cell) {
      if (cover_.cell_of(owner_[cell].square) == cell) placements.push_back(owner_[cell]);
    }
    return placements;
  }

  std::vector<Index> hardest_cells() const override {
    constexpr int radius = 6;
    const auto hardest =
        static_cast<Index>(std::max_element(urgency_.begin(), urgency_.end()) - urgency_.begin());
    const shapes::Cell centre = cover_.position(hardest);
    std::vector<Index> near;
    for (Index cell = 0; cell < cover_.cell_count(); ++cell) {
      const shapes::Cell at = cover_.position(cell);
      if (std::abs(at.x - centre.x) <= radius && std::abs(at.y - centre.y) <= radius) near.push_back(cell);
    }
    std::ranges::stable_sort(near, [&](Index a, Index b) { return urgency_[a] > urgency_[b]; });
    return near;
  }

 private:
  Status step() override {
    if (round_.empty()) {
      round_.swap(bare_);
      std::erase_if(round_, [&](Index cell) { return static_cast<bool>(owner_[cell]); });
    }
    if (round_.empty()) return Status::found;
    const Index cell = round_.back();
    round_.pop_back();
    if (!owner_[cell]) {
      ++urgency_[cell];
      lay(best_placement(cell));
    }
    return Status::open;
  }

  int64_t urgency_of(Placement placement) const {
    int64_t sum = 0;
    for (const Index cell : cover_.cells(placement)) sum += urgency_[cell];
    return sum;
  }

  const Placements& in_the_way(Placement placement) {
    rivals_.clear();
    for (const Index cell : cover_.cells(placement)) {
      if (owner_[cell] && !is_in(owner_[cell], rivals_)) {
        rivals_.push_back(owner_[cell]);
      }
    }
    return rivals_;
  }

  Placement best_placement(Index cell) {
    Placement best;
    std::pair<int64_t, uint64_t> best_gain;
    cover_.for_each_covering(cell, [&](Placement placement) {
      std::pair<int64_t, uint64_t> gain(urgency_of(placement), random_());
      for (const Placement rival : in_the_way(placement)) gain.first -= urgency_of(rival);
      spend(kLookUp * static_cast<Work>((2 + rivals_.size()) * cover_.way_of(placement).offsets.size()));
      if (!best || gain > best_gain) std::tie(best, best_gain) = std::pair(placement, gain);
    });
    return best;
  }

  void lay(Placement placement) {
    for (const Placement rival : in_the_way(placement)) {
      for (const Index cell : cover_.cells(rival)) {
        owner_[cell] = {};
        bare_.push_back(cell);
      }
    }
    for (const Index cell : cover_.cells(placement)) owner_[cell] = placement;
  }

  const Cover& cover_;
  Placements owner_;
  std::vector<int64_t> urgency_;
  std::vector<Index> bare_;   // left bare since this round began
  std::vector<Index> round_;  // still to be covered in this round
  Placements rivals_;
  std::minstd_rand random_;
};

}  // namespace

std::unique_ptr<Search> local_search(const Cover& cover) { return std::make_unique<LocalSearch>(cover); }

}  // namespace pagoda::tile
