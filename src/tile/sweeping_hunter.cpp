#include "tile/frontier.hpp"
#include "tile/hunters.hpp"

namespace pagoda::tile {
namespace {

class SweepingHunter : public Hunter {
 public:
  SweepingHunter(const Cover& cover, size_t memory_bytes)
      : end_(cover.cell_count()),
        frontiers_(cover),
        stride_(frontiers_.words() + 1),
        stack_(2 * stride_),
        failed_(stride_),
        memory_bytes_(memory_bytes) {}

  Status run(int64_t effort) override {
    for (; effort > 0; --effort) {
      if (tried_.empty()) return Status::exhausted;
      stack_.resize(std::max(stack_.size(), (tried_.size() + 1) * stride_));
      const Word* top = entry(tried_.size() - 1);
      if (top[0] == end_) return Status::found;
      const auto choices = frontiers_.starting_at(static_cast<Index>(top[0]));
      if (tried_.back() == choices.size()) {
        if (failed_.bytes() < memory_bytes_ / 4) failed_.add(top);
        tried_.pop_back();
        continue;
      }
      Word* next = entry(tried_.size());
      next[0] = frontiers_.advance(top + 1, choices[tried_.back()++], next + 1);
      if (next[0] != no_index && !failed_.contains(next)) tried_.push_back(0);
    }
    return Status::open;
  }

  Placements tiling() const override {
    Placements placements;
    for (size_t depth = 0; depth + 1 < tried_.size(); ++depth) {
      placements.push_back(
          frontiers_.starting_at(static_cast<Index>(stack_[depth * stride_]))[tried_[depth] - 1]);
    }
    return placements;
  }

 private:
  // The first bare cell, then the frontier.
  Word* entry(size_t depth) { return &stack_[depth * stride_]; }

  Index end_;
  Frontiers frontiers_;
  size_t stride_;
  std::vector<Word> stack_;
  std::vector<size_t> tried_{0};  // at each depth, how many placements
  FrontierSet failed_;
  size_t memory_bytes_;
};

}  // namespace

std::unique_ptr<Hunter> sweeping_hunter(const Cover& cover, size_t memory_bytes) {
  return std::make_unique<SweepingHunter>(cover, memory_bytes);
}

}  // namespace pagoda::tile
