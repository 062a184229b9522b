#pragma once

#include <memory>
#include <vector>

#include "native/store/memory.hpp"

namespace pagoda::native {

// Records of one size, one after another. Their memory lasts as long as some run is in it.
struct Run {
  std::shared_ptr<const Pages> pages;
  const uint64_t* records = nullptr;
  size_t count = 0;
};
using Level = std::vector<Run>;

uint64_t record_count(const Level& level);

// Collects one thread's records into runs.
class alignas(64) Appender {
 public:
  Appender(Budget& budget, size_t words) : budget_(&budget), words_(words) {}

  // Room for this many records in a row, of which `commit` keeps the first few.
  uint64_t* reserve(size_t count) {
    if (static_cast<size_t>(limit_ - end_) < count * words_) start_pages(count);
    return end_;
  }
  void commit(size_t count) { end_ += count * words_; }
  void end_run();
  void move_to(Level& level);  // all that has been committed

 private:
  void start_pages(size_t count);

  Budget* budget_;
  size_t words_;
  std::shared_ptr<const Pages> pages_;
  std::shared_ptr<const Pages> spare_;  // the ones before, to be used again once no run is in them
  uint64_t* begin_ = nullptr;
  uint64_t* end_ = nullptr;
  uint64_t* limit_ = nullptr;
  Level runs_;
};

// The least of the states that it is given, in the order of `precedes`.
class LeastStates {
 public:
  LeastStates(size_t words, size_t most) : words_(words), most_(most) {}

  void add(const uint64_t* state);
  // False if no state with this last word can be among them.
  bool may_keep(uint64_t last_word) const { return !full_ || last_word <= states_[most_ * words_ - 1]; }

  // Of what each worker was given, in order. The rest is for that alone.
  static LeastStates united(std::vector<LeastStates> parts);
  size_t size() const { return states_.size() / words_; }
  const uint64_t* operator[](size_t place) const { return &states_[place * words_]; }

 private:
  void settle();

  size_t words_;
  size_t most_;
  std::vector<uint64_t> states_;
  bool full_ = false;  // the first `most_` are sorted, and no later state can be kept
};

// An order of packed states that does not depend on their fields' widths.
inline bool precedes(const uint64_t* a, const uint64_t* b, size_t words) {
  while (words > 1 && a[words - 1] == b[words - 1]) --words;
  return a[words - 1] < b[words - 1];
}

}  // namespace pagoda::native
