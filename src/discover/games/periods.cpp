// One heap beside a little further state, such as the last move or the parity of a score. For each value of
// that state, the losing heaps repeat from some size on.
#include <unordered_map>

#include "discover/games/patterns.hpp"
#include "support/lists.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr int64_t longest_period = 48;
constexpr size_t most_control_values = 8;
constexpr size_t most_controls = 7;
constexpr Work kClassifiedRow = 0.05;

// A term that has few values.
struct Control {
  Term term;
  Numbers values;
};

class PeriodFitter {
 public:
  PeriodFitter(const Table& table, Control heap, std::vector<Control> controls)
      : table_(table), heap_(std::move(heap)), controls_(std::move(controls)) {}

  Term run() {
    const int64_t top = std::ranges::max(heap_.values);
    first_ = top / 3;
    while (!fits()) {
      if (++period_ > std::min(longest_period, top / 3)) return {};
    }
    for (size_t i = controls_.size(); i-- > 0;) {
      const std::vector<Control> all = controls_;
      controls_.erase(controls_.begin() + static_cast<ptrdiff_t>(i));
      if (!fits()) controls_ = all;
    }
    const int64_t latest = std::exchange(first_, 0);
    while (first_ < latest && !fits()) ++first_;
    return controls_.empty() || controls_.size() > 3 ? Term() : written();
  }

 private:
  // Below the first size that repeats, each size is a class of its own.
  int64_t class_of(size_t row) const {
    const int64_t size = heap_.values[row];
    return size < first_ ? size : first_ + size % period_;
  }

  bool fits() const {
    std::unordered_map<uint64_t, bool> truths;
    for (size_t row = 0; row < table_.truth.size(); ++row) {
      spend(kClassifiedRow);
      auto key = static_cast<uint64_t>(class_of(row));
      for (const Control& control : controls_) key = key * 1009 + static_cast<uint64_t>(control.values[row]);
      if (truths.try_emplace(key, table_.truth[row]).first->second != table_.truth[row]) return false;
    }
    return true;
  }

  Term written() const {
    std::map<Numbers, std::pair<std::set<int64_t>, std::set<int64_t>>>
        held;  // sizes and residues, by control
    for (size_t row = 0; row < table_.truth.size(); ++row) {
      if (!table_.truth[row]) continue;
      auto& [sizes, residues] = held[mapped(controls_, [&](const Control& one) { return one.values[row]; })];
      const int64_t size = heap_.values[row];
      size < first_ ? sizes.insert(size) : residues.insert(size % period_);
    }
    Terms early;
    Terms late;
    for (const auto& [values, own] : held) {
      Terms tests;
      for (const int64_t value : values) tests.push_back(equal(controls_[tests.size()].term, value));
      const Term where = conjunction(tests);
      early.push_back(conjunction({where, membership(heap_.term, {own.first.begin(), own.first.end()})}));
      if (!own.second.empty())
        late.push_back(
            conjunction({where, residue_test(heap_.term, period_, {own.second.begin(), own.second.end()})}));
    }
    return first_ == 0 ? disjunction(late)
                       : choice(less(heap_.term, first_), disjunction(early), disjunction(late));
  }

  const Table& table_;
  Control heap_;
  std::vector<Control> controls_;
  int64_t first_ = 0;
  int64_t period_ = 1;
};

// The other coordinates, as they are if they have few values and else by their remainders.
std::vector<Control> controls_beside(const Table& table, const Coordinate& heap, int64_t modulus) {
  std::vector<Control> controls;
  for (const Coordinate& one : table.coordinates) {
    if (&one == &heap || controls.size() == most_controls) continue;
    Numbers values = one.values;
    sort_unique(values);
    if (values.size() <= most_control_values) {
      controls.push_back({one.term, one.values});
    } else if (modulus > 1 && one.kind == Coordinate::Kind::heap) {
      controls.push_back({one.term % modulus, *table.values_of(one.term % modulus)});
    }
  }
  return controls;
}

}  // namespace

Term fit_periods(const Table& table) {
  for (const int64_t modulus : {1, 2, 3}) {
    for (const Coordinate& heap : table.coordinates) {
      if (heap.kind != Coordinate::Kind::heap) continue;
      Terms sizes = {heap.term};
      for (const Coordinate& top : table.coordinates) {
        if (top.kind == Coordinate::Kind::parameter) sizes.push_back(top.term - heap.term);
      }
      for (const Term& size : sizes) {
        Numbers values = *table.values_of(size);
        if (std::ranges::min(values) < 0 || std::ranges::max(values) < 24) continue;
        if (Term formula =
                PeriodFitter(table, {size, std::move(values)}, controls_beside(table, heap, modulus)).run())
          return formula;
      }
    }
  }
  return {};
}

}  // namespace pagoda::discover
