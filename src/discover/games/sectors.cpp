#include <limits>
#include <numeric>

#include "discover/games/patterns.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr int64_t least_plane_side = 16;
constexpr int64_t most_plane_side = 512;
constexpr size_t rim_overlap = 8;  // of one period's stretch of the rim with the next
constexpr size_t most_periods = 12;
constexpr int64_t unbounded_level = std::numeric_limits<int64_t>::max() / 2;
constexpr Work kVisitedSpot = 0.005;

struct Spot {
  int64_t a = 0;
  int64_t b = 0;
  size_t row = 0;

  int64_t size() const { return std::max(a, b); }
};
using Spots = std::vector<Spot>;

// A shift that leaves part of the plane as it is.
struct Period {
  int64_t a = 0;
  int64_t b = 0;
  int64_t steps = std::gcd(a, b);  // from point to point along its line
  int64_t unit_a = a / steps;
  int64_t unit_b = b / steps;

  // Numbers the lines in its direction, from the first axis towards the second.
  int64_t level(const Spot& spot) const { return unit_a * spot.b - unit_b * spot.a; }
  int64_t place(const Spot& spot) const { return a == 0 ? spot.b : spot.a / unit_a; }
};

// The levels on which a period holds, near the rim.
struct Stripe {
  Period period;
  int64_t low = -unbounded_level;
  int64_t high = unbounded_level;

  bool contains(const Spot& spot) const { return low <= period.level(spot) && period.level(spot) <= high; }
};

struct Sector {
  Pattern pattern;
  Truths truth;
  Spot middle;

  bool at(const Spot& spot) const { return truth[pattern.class_of(spot.row)] == 1; }
};

// It is empty if `low` is above `high`; then the sectors meet just below `low`.
struct Seam : Stripe {
  std::map<std::pair<int64_t, int64_t>, bool> truth = {};  // by level and place

  std::pair<int64_t, int64_t> class_of(const Spot& spot) const {
    return {period.level(spot), period.place(spot) % repeat};
  }
  int64_t repeat = 1;
};

std::vector<const Coordinate*> heaps_of(const Table& table) {
  std::vector<const Coordinate*> heaps;
  for (const Coordinate& coordinate : table.coordinates) {
    if (coordinate.kind != Coordinate::Kind::label) heaps.push_back(&coordinate);
  }
  return heaps;
}

int64_t side_of(const Coordinate& heap) { return std::ranges::max(heap.values) + 1; }

class SectorFitter {
 public:
  explicit SectorFitter(const Table& table)
      : table_(table),
        first_(*heaps_of(table)[0]),
        second_(*heaps_of(table)[1]),
        side_(std::min(side_of(first_), side_of(second_))),
        grid_(static_cast<size_t>(side_ * side_), -1) {
    for (size_t row = 0; row < table.truth.size(); ++row) {
      const Spot spot{first_.values[row], second_.values[row], row};
      if (spot.size() >= side_) continue;
      grid_[static_cast<size_t>(spot.a * side_ + spot.b)] = table.truth[row] ? 1 : 0;
      if (2 * spot.size() >= side_) outer_.push_back(spot);
      if (spot.size() == side_ - 1) rim_.push_back(spot);
    }
    std::ranges::stable_sort(outer_, std::greater<>(), &Spot::size);
    std::ranges::sort(rim_, {}, [](const Spot& spot) { return spot.b - spot.a; });
  }

  Term run() {
    if (!cover_rim()) return {};
    for (size_t i = 0; i + 1 < stripes_.size(); ++i) {
      std::optional<Sector> sector = sector_between(stripes_[i], stripes_[i + 1]);
      if (!sector) return {};
      sectors_.push_back(std::move(*sector));
    }
    for (size_t i = 0; i < stripes_.size(); ++i) seams_.push_back(seam_of(i));
    // A period may just carry a wide sector on.
    for (size_t i = seams_.size() - 2; i > 0; --i) {
      if (seams_[i].low != unbounded_level) continue;
      seams_.erase(seams_.begin() + static_cast<ptrdiff_t>(i));
      sectors_.erase(sectors_.begin() + static_cast<ptrdiff_t>(i));
    }
    return condition();
  }

 private:
  // The truth one period nearer the origin; -1 off the table.
  int before(const Spot& spot, const Period& period) const {
    const int64_t a = spot.a - period.a;
    const int64_t b = spot.b - period.b;
    return a < 0 || b < 0 ? -1 : grid_[static_cast<size_t>(a * side_ + b)];
  }

  bool is_near_rim(const Spot& spot, int64_t depth) const { return spot.size() >= side_ - depth; }
  int64_t depth_for(const Period& period) const { return std::max({period.a, period.b, side_ / 5}); }

  // The widest stripe that holds the rim from one place to another.
  std::optional<Stripe> stripe_of(const Period& period, size_t from, size_t to) const {
    if (before(rim_[from], period) < 0) return std::nullopt;
    const int64_t first = period.level(rim_[from]);
    const int64_t last = period.level(rim_[to]);
    spend(kVisitedSpot * static_cast<Work>(rim_.size()));
    Stripe stripe{period};
    for (const Spot& spot : outer_) {
      if (!is_near_rim(spot, depth_for(period))) break;
      if (before(spot, period) != (table_.truth[spot.row] ? 0 : 1)) continue;
      const int64_t level = period.level(spot);
      if (first <= level && level <= last) return std::nullopt;
      if (level < first) stripe.low = std::max(stripe.low, level + 1);
      if (level > last) stripe.high = std::min(stripe.high, level - 1);
    }
    spend(kVisitedSpot * static_cast<Work>(outer_.size()));
    return stripe;
  }

  size_t reach_of(const Stripe& stripe, size_t from) const {
    while (from < rim_.size() && stripe.contains(rim_[from]) && before(rim_[from], stripe.period) >= 0)
      ++from;
    return from;
  }

  // Only a period in a seam's direction can cross it, so the stripes that cover the rim show every seam.
  bool cover_rim() {
    const int64_t longest = side_ / 3;
    for (size_t covered = 0; covered < rim_.size();) {
      const size_t from = covered - std::min(covered, rim_overlap);
      std::optional<Stripe> best;
      int64_t best_score = 0;
      for (int64_t a = 0; a <= longest; ++a) {
        for (int64_t b = a == 0 ? 1 : 0; b <= longest; ++b) {
          if (!stripes_.empty() && a * stripes_.back().period.b == b * stripes_.back().period.a) continue;
          const std::optional<Stripe> stripe = stripe_of({a, b}, from, covered);
          const size_t reach = stripe ? reach_of(*stripe, from) : 0;
          // A long period has fewer chances to fail, and gets a little further by luck.
          const int64_t score = 2 * static_cast<int64_t>(reach) + 2 * longest - a - b;
          if (reach <= covered || score <= best_score) continue;
          best = stripe;
          best_score = score;
        }
      }
      if (!best || stripes_.size() == most_periods) return false;
      stripes_.push_back(*best);
      covered = reach_of(*best, from);
    }
    return stripes_.size() > 1;
  }

  // The coarsest lattice, with both periods in it, that explains what lies in both stripes.
  std::optional<Sector> sector_between(const Stripe& one, const Stripe& other) const {
    std::vector<size_t> rows;
    Spot middle;
    for (const Spot& spot : outer_) {
      if (!is_near_rim(spot, side_ / 5) || !one.contains(spot) || !other.contains(spot)) continue;
      rows.push_back(spot.row);
      middle = {middle.a + spot.a, middle.b + spot.b};
    }
    const int64_t count = std::ssize(rows);
    const int64_t area = std::abs(one.period.a * other.period.b - one.period.b * other.period.a);
    for (int64_t classes = 1; classes <= std::min(area, count / 2); ++classes) {
      for (int64_t height = 1; height <= classes && area % classes == 0; ++height) {
        for (int64_t shift = 0; shift < classes / height && classes % height == 0; ++shift) {
          const auto holds = [&](const Period& period) {
            return period.b % height == 0 && (period.a - period.b / height * shift) % (classes / height) == 0;
          };
          Sector sector{Pattern::lattice(first_, second_, classes / height, shift, height),
                        {},
                        {middle.a / count, middle.b / count}};
          if (holds(one.period) && holds(other.period) &&
              sector.pattern.explain(table_, rows, sector.truth) == rows.size())
            return sector;
        }
      }
    }
    return std::nullopt;
  }

  // From where the sector before it first fails to where the one after it last does.
  Seam seam_of(size_t index) const {
    const Period& period = stripes_[index].period;
    const Sector* below = index > 0 ? &sectors_[index - 1] : nullptr;
    const Sector* above = index < sectors_.size() ? &sectors_[index] : nullptr;
    const Stripe between{period, below != nullptr ? period.level(below->middle) : -unbounded_level,
                         above != nullptr ? period.level(above->middle) : unbounded_level};
    Seam seam{{period, below != nullptr ? unbounded_level : -unbounded_level,
               above != nullptr ? -unbounded_level : unbounded_level}};
    Spots spots;
    for (const Spot& spot : outer_) {
      if (!is_near_rim(spot, depth_for(period)) || !between.contains(spot)) continue;
      spots.push_back(spot);
      const bool truth = table_.truth[spot.row];
      if (below != nullptr && below->at(spot) != truth) seam.low = std::min(seam.low, period.level(spot));
      if (above != nullptr && above->at(spot) != truth) seam.high = std::max(seam.high, period.level(spot));
    }
    std::erase_if(spots, [&](const Spot& spot) { return !seam.contains(spot); });
    const auto fits = [&](const Spot& spot) {
      return seam.truth.try_emplace(seam.class_of(spot), table_.truth[spot.row]).first->second ==
             table_.truth[spot.row];
    };
    for (; seam.repeat < period.steps; ++seam.repeat, seam.truth.clear()) {
      if (period.steps % seam.repeat == 0 && std::ranges::all_of(spots, fits)) return seam;
    }
    std::ranges::for_each(spots, fits);
    return seam;
  }

  Term at_most(const Period& period, int64_t level) const {
    return balanced(combination({-period.unit_b, period.unit_a, -level}, {first_.term, second_.term, 1}),
                    Relation::at_most);
  }

  Term seam_condition(const Seam& seam) const {
    const Period& period = seam.period;
    // With the first coordinate positive, where it counts.
    const int64_t sign = period.b == 0 ? 1 : -1;
    const Term level =
        combination({-sign * period.unit_b, sign * period.unit_a}, {first_.term, second_.term});
    const Term place = period.a == 0        ? second_.term
                       : period.unit_a == 1 ? first_.term
                                            : quotient(first_.term, period.unit_a);
    std::map<int64_t, std::set<int64_t>> places;
    for (const auto& [where, truth] : seam.truth) {
      if (truth) places[sign * where.first].insert(where.second);
    }
    return residues_by_line(places, place, seam.repeat,
                            [&](const Numbers& lines) { return membership(level, lines); });
  }

  // The seams along the axes are tested first, and then the rest in turn. It is built from the last `else`.
  Term condition() const {
    Term rest = sectors_.back().pattern.condition(sectors_.back().truth);
    for (size_t i = seams_.size() - 2; i > 0; --i) {
      const Seam& seam = seams_[i];
      if (seam.low <= seam.high) rest = choice(at_most(seam.period, seam.high), seam_condition(seam), rest);
      rest = choice(at_most(seam.period, seam.low - 1),
                    sectors_[i - 1].pattern.condition(sectors_[i - 1].truth), rest);
    }
    if (const Seam& seam = seams_.back(); !seam.truth.empty())
      rest = choice(related(first_.term, Relation::at_most, -seam.low), seam_condition(seam), rest);
    if (const Seam& seam = seams_.front(); !seam.truth.empty())
      rest = choice(related(second_.term, Relation::at_most, seam.high), seam_condition(seam), rest);
    return rest;
  }

  const Table& table_;
  const Coordinate& first_;
  const Coordinate& second_;
  int64_t side_;
  std::vector<int8_t> grid_;
  Spots outer_;  // the outer half, from the rim inwards
  Spots rim_;    // from the first axis to the second
  std::vector<Stripe> stripes_;
  std::vector<Sector> sectors_;  // each between two seams
  std::vector<Seam> seams_;
};

}  // namespace

bool is_plane(const Table& table) {
  const std::vector<const Coordinate*> heaps = heaps_of(table);
  const auto is_axis = [](const Coordinate* heap) {
    return std::ranges::min(heap->values) >= 0 && side_of(*heap) >= least_plane_side &&
           side_of(*heap) <= most_plane_side;
  };
  return heaps.size() == 2 && is_axis(heaps[0]) && is_axis(heaps[1]) &&
         5 * std::ssize(table.truth) >= 4 * side_of(*heaps[0]) * side_of(*heaps[1]);
}

Term fit_sectors(const Table& table) { return SectorFitter(table).run(); }

}  // namespace pagoda::discover
