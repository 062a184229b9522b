#include <numeric>

#include "tile/hunters.hpp"

namespace pagoda::tile {
namespace {

class ChoosyHunter : public Hunter {
 public:
  ChoosyHunter(const Cover& cover, std::vector<Index> wanted)
      : cover_(cover),
        wanted_(std::move(wanted)),
        live_(cover.placements.size(), true),
        bare_(cover.cells.size(), true),
        left_(cover.supply) {
    for (Index cell = 0; cell < cover.cell_count(); ++cell) {
      choices_.push_back(static_cast<Index>(cover.covering[cell].size()));
    }
    stack_.push_back({tightest_cell()});
  }

  Status run(int64_t effort) override {
    for (spent_ = 0; spent_ < effort; ++spent_) {
      if (stack_.empty()) return Status::exhausted;
      Choice& top = stack_.back();
      if (top.cell == no_index) return Status::found;
      if (top.laid != no_index) lift(top);
      const auto placements = cover_.covering[top.cell];
      while (top.tried < placements.size() && !live_[placements[top.tried]]) ++top.tried;
      if (top.tried == placements.size()) {
        stack_.pop_back();
        continue;
      }
      lay(top, placements[top.tried++]);
      stack_.push_back({tightest_cell()});
    }
    return Status::open;
  }

  Placements tiling() const override {
    Placements placements;
    for (size_t depth = 0; depth + 1 < stack_.size(); ++depth) placements.push_back(stack_[depth].laid);
    return placements;
  }

 private:
  struct Choice {
    Index cell = no_index;
    size_t tried = 0;
    Index laid = no_index;
    size_t struck_before = 0;
  };

  Index tightest_cell() {
    Index best = no_index;
    for (const Index cell : wanted_) {
      if (bare_[cell] && (best == no_index || choices_[cell] < choices_[best])) best = cell;
    }
    spent_ += static_cast<int64_t>(wanted_.size() / 4);
    return best;
  }

  void strike(Index placement) {
    ++spent_;
    if (!live_[placement]) return;
    live_[placement] = false;
    struck_.push_back(placement);
    for (const Index cell : cover_.placements[placement]) --choices_[cell];
  }

  void lay(Choice& choice, Index placement) {
    choice.laid = placement;
    choice.struck_before = struck_.size();
    for (const Index cell : cover_.placements[placement]) {
      bare_[cell] = false;
      for (const Index rival : cover_.covering[cell]) strike(rival);
    }
    if (left_.empty() || --left_[cover_.piece[placement]] > 0) return;
    for (Index other = 0; other < cover_.placements.size(); ++other) {
      if (cover_.piece[other] == cover_.piece[placement]) strike(other);
    }
  }

  void lift(Choice& choice) {
    for (; struck_.size() > choice.struck_before; struck_.pop_back()) {
      live_[struck_.back()] = true;
      for (const Index cell : cover_.placements[struck_.back()]) ++choices_[cell];
    }
    for (const Index cell : cover_.placements[choice.laid]) bare_[cell] = true;
    if (!left_.empty()) ++left_[cover_.piece[choice.laid]];
    choice.laid = no_index;
  }

  const Cover& cover_;
  std::vector<Index> wanted_;
  std::vector<bool> live_;  // the placements that still fit
  std::vector<bool> bare_;
  std::vector<Index> choices_;  // each cell's live placements
  std::vector<Index> left_;
  Placements struck_;
  std::vector<Choice> stack_;
  int64_t spent_ = 0;
};

}  // namespace

std::unique_ptr<Hunter> choosy_hunter(const Cover& cover, std::vector<Index> wanted) {
  if (wanted.empty()) {
    wanted.resize(cover.cells.size());
    std::iota(wanted.begin(), wanted.end(), 0);
  }
  return std::make_unique<ChoosyHunter>(cover, std::move(wanted));
}

}  // namespace pagoda::tile
