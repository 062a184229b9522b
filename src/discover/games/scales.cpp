// Conditions that repeat at every scale: powers, bands between powers, and the zeros that end a number.
#include "discover/games/patterns.hpp"
#include "elaborate/build.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr int64_t largest_ratio = 100;
constexpr size_t most_scaled_numbers = 4;
constexpr size_t exponent_slot = size_t{1} << 12;  // beyond a table's coordinates
constexpr Work kScaledRow = 0.02;

struct Amount {
  Term term;
  Numbers values;

  Amount plus(int64_t shift) const {
    return {term + shift, mapped(values, [&](int64_t value) { return value + shift; })};
  }
};

class ScaleFitter {
 public:
  explicit ScaleFitter(const Table& table) : table_(table) {
    for (const Coordinate& one : table.coordinates) {
      if (one.kind != Coordinate::Kind::label && std::ranges::min(one.values) >= 0)
        amounts_.push_back({one.term, one.values});
    }
  }

  Term run() {
    if (amounts_.size() > most_scaled_numbers) return {};
    for (const Amount& x : amounts_) {
      for (const int64_t shift : {0, 1, -1, 2}) {
        try_zeros(x.plus(shift));
        try_ratios(x.plus(shift), {1, Numbers(x.values.size(), 1)});
      }
      for (const Amount& y : amounts_) {
        if (&x != &y) try_pair(x, y);
      }
    }
    return found_;
  }

 private:
  void try_pair(const Amount& x, const Amount& y) {
    for (const int64_t shift : {0, 1, -1}) {
      try_lowest_digit(x, y.plus(shift));
      try_ratios(x.plus(shift), y);
      if (shift != 0) try_ratios(x.plus(shift), y.plus(shift));
      Amount high{binary(Op::maximum, x.term, y.term), x.values};
      Amount low{binary(Op::minimum, x.term, y.term), y.values};
      for (size_t row = 0; row < x.values.size(); ++row) {
        if (high.values[row] < low.values[row]) std::swap(high.values[row], low.values[row]);
      }
      if (&x < &y) try_ratios(high.plus(shift), low.plus(shift));
    }
  }

  // Takes the condition, or its opposite, if it gives every row but those where `x` is not positive, which
  // must be alike. It is written out only then.
  void offer(const Amount& x, const std::function<bool(size_t)>& holds,
             const std::function<Term(const Term&)>& write) {
    if (found_) return;
    std::optional<bool> agrees;
    std::optional<bool> at_zero;
    size_t held = 0;
    for (size_t row = 0; row < table_.truth.size(); ++row) {
      spend(kScaledRow);
      const bool is_positive = x.values[row] > 0;
      const bool own = is_positive && holds(row);
      held += own ? 1 : 0;
      std::optional<bool>& known = is_positive ? agrees : at_zero;
      if (known == (own != table_.truth[row])) return;
      known = own == table_.truth[row];
    }
    if (held < 4 || held + 4 > table_.truth.size()) return;
    const model::Binder k{"k", exponent_slot, elaborate::range_domain(Term(0).expr(), nullptr, {})};
    found_ = fold(Fold::exists, {k}, write(local(k)));
    if (at_zero && at_zero != agrees) found_ = disjunction({balanced(x.term, Relation::at_most), found_});
    if (!*agrees) found_ = negation(found_);
  }

  static int64_t lowest_digit(int64_t value) { return value & -value; }

  // An even or an odd number of binary zeros.
  void try_zeros(const Amount& x) {
    const auto is_even = [&](size_t row) { return lowest_digit(x.values[row]) % 3 == 1; };
    offer(x, is_even, [&](const Term& k) { return equal(x.term % (2 * raised(4, k)), raised(4, k)); });
  }

  void try_lowest_digit(const Amount& x, const Amount& y) {
    const auto exceeds = [&](size_t row) { return lowest_digit(x.values[row]) > y.values[row]; };
    offer(x, exceeds, [&](const Term& k) {
      return conjunction({equal(x.term % raised(2, k), 0), less(y.term, raised(2, k))});
    });
  }

  // x is `unit` times a multiple of a power, or lies in a band above such a power.
  void try_ratios(const Amount& x, const Amount& unit) {
    for (int64_t ratio = 2; ratio <= largest_ratio; ++ratio) {
      // The largest of first, first * ratio, ... that is at most the bound; else the first.
      const auto rung = [&](int64_t first, int64_t bound) {
        while (first > 0 && first * ratio <= bound) first *= ratio;
        return first;
      };
      for (int64_t factor = 1; factor <= 7 && ratio <= 10; ++factor) {
        const auto is_rung = [&](size_t row) {
          return rung(factor * unit.values[row], x.values[row]) == x.values[row];
        };
        offer(x, is_rung,
              [&](const Term& k) { return equal(x.term, factor * raised(ratio, k) * unit.term); });
      }
      for (int64_t width = 2; width < ratio; ++width) {
        if (ratio % width != 0) continue;
        const auto is_inside = [&](size_t row) {
          const int64_t below = rung(unit.values[row], x.values[row] - 1);
          return below < x.values[row] && x.values[row] <= width * below;
        };
        offer(x, is_inside, [&](const Term& k) {
          const Term below = raised(ratio, k) * unit.term;
          return conjunction({less(below, x.term), related(x.term, Relation::at_most, width * below)});
        });
      }
    }
  }

  const Table& table_;
  std::vector<Amount> amounts_;
  Term found_;
};

}  // namespace

Term fit_scales(const Table& table) { return ScaleFitter(table).run(); }

}  // namespace pagoda::discover
