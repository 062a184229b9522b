#pragma once

#include "sums/octal.hpp"
#include "sums/table.hpp"

namespace pagoda::sums {

// From heap `start` on, each value comes again after `length`.
struct Period {
  int64_t start = 0;
  int64_t length = 0;
  friend auto operator<=>(const Period&, const Period&) = default;
};

// The Grundy values of an impartial game's heaps of all sizes, worked out from the smallest up.
// It throws Unsupported if a move faults on some heap, or leaves one that is no smaller.
class Sequence {
 public:
  Sequence(Heap heap, native::Budget& budget);

  const Heap& heap() const { return heap_; }
  bool has_code() const { return code_.has_value(); }
  Nimber value(const model::Number& size);
  // None, and no exception, if the rules go wrong on a smaller heap, which may be one that play never meets.
  std::optional<Nimber> value_if_sound(const model::Number& size);
  // It is proved for all sizes. The search for it stops at heaps of about `limit`.
  std::optional<Period> period(int64_t limit);

 private:
  void add_value();
  void look_for_period();

  Heap heap_;
  model::Interpreter rules_;
  Account account_;
  std::optional<Code> code_;
  std::vector<Nimber> values_;
  std::vector<uint32_t> met_by_;  // for each nimber, 1 more than the last heap with an option of that value
  std::optional<Period> period_;
  bool has_failed_ = false;
};

}  // namespace pagoda::sums
