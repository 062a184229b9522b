#include <map>
#include <numeric>

#include "discover/games/patterns.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

using Rows = std::vector<size_t>;

constexpr size_t most_regions = 24;
constexpr size_t most_exceptions = 120;
constexpr size_t most_plane_exceptions = 1000;
constexpr size_t most_rows_for_regions = 1000;
constexpr Work kPeeledRow = 0.1;

// side * feature < bound
struct Region {
  const Feature* feature = nullptr;  // null for everything
  int64_t side = 1;
  int64_t bound = 0;

  int64_t key(size_t row) const { return side * feature->values[row]; }
  Term condition() const {
    if (bound == 0) return balanced(feature->term, side > 0 ? Relation::less : Relation::greater);
    return balanced(feature->term - side * (bound - 1), side > 0 ? Relation::at_most : Relation::at_least);
  }
};

struct Case {
  Region region;
  const Pattern* pattern = nullptr;
  Truths truth = {};
};

class Fitter {
 public:
  Fitter(const Table& table, size_t bytes)
      : table_(table),
        features_(features_of(table, bytes)),
        patterns_(patterns_of(table, features_)),
        sizes_(table.truth.size()),
        rows_(table.truth.size()) {
    for (const Coordinate& coordinate : table.coordinates) {
      if (coordinate.kind == Coordinate::Kind::label) continue;
      const int64_t least = *std::min_element(coordinate.values.begin(), coordinate.values.end());
      for (size_t row = 0; row < sizes_.size(); ++row) {
        const int64_t value = coordinate.values[row];
        sizes_[row] = std::max(sizes_[row], least < 0 ? std::abs(value) : value - least);
      }
    }
    std::iota(rows_.begin(), rows_.end(), size_t{0});
    std::ranges::stable_sort(rows_, {}, [&](size_t row) { return sizes_[row]; });
    reach_ = sizes_[rows_[rows_.size() * 9 / 10]];
  }

  Term run() {
    if (const auto whole = cover(rows_)) return written({*whole});
    if (Term formula = fit_scales(table_)) return formula;
    const bool has_sectors = is_plane(table_);
    if (Term formula = has_sectors ? Term() : fit_periods(table_)) return formula;
    const bool may_branch = !has_sectors || rows_.size() <= most_rows_for_regions;
    if (const auto cases = may_branch ? decision_list(rows_, 2) : std::nullopt) return written(*cases);
    for (const int64_t corner : {reach_ / 8 + 1, reach_ / 3}) {
      const auto whole = cover(beyond(corner));
      if (Term formula = whole ? written({*whole}) : Term()) return formula;
    }
    // Far exceptions are a sign that they go on for ever.
    if (has_sectors) return with_exceptions(fit_sectors(table_), most_plane_exceptions, 2 * reach_ / 3);
    for (const int64_t corner : {int64_t{0}, reach_ / 7, reach_ / 3}) {
      const auto cases = decision_list(beyond(corner), most_regions);
      if (Term formula = cases ? written(*cases) : Term()) return formula;
    }
    return {};
  }

 private:
  Rows beyond(int64_t corner) const {
    return {std::ranges::partition_point(rows_, [&](size_t row) { return sizes_[row] < corner; }),
            rows_.end()};
  }

  // A pattern counts only where its classes come round again.
  bool is_convincing(const Pattern& pattern, size_t rows) const {
    return pattern.cost == 0 ||
           2 * rows >= 5 * (seen_.size() - static_cast<size_t>(std::ranges::count(seen_, -1)));
  }

  std::optional<Case> cover(const Rows& rows) {
    for (const Pattern& pattern : patterns_) {
      if (pattern.explain(table_, rows, seen_) == rows.size() && is_convincing(pattern, rows.size()))
        return Case{{}, &pattern, seen_};
    }
    return std::nullopt;
  }

  // The region that some pattern explains best, among those where the feature is small, or large.
  void peel(Region region, Rows rows, std::optional<Case>& best, int64_t& best_gain) {
    spend(kPeeledRow * static_cast<Work>(rows.size()));
    std::ranges::stable_sort(rows, {}, [&](size_t row) { return region.key(row); });
    std::vector<size_t> level_begin(rows.size());
    for (size_t i = 1; i < rows.size(); ++i)
      level_begin[i] = region.key(rows[i]) == region.key(rows[i - 1]) ? level_begin[i - 1] : i;
    const bool is_slanted = region.feature->term.is(Op::add) || region.feature->term.is(Op::subtract);
    for (const Pattern& pattern : patterns_) {
      if (2 * std::ssize(rows) - 3 * pattern.cost + 12 <= best_gain) break;
      const size_t misfit = pattern.explain(table_, rows, seen_);
      if (misfit == rows.size()) continue;
      const size_t covered = level_begin[misfit];
      const int64_t gain =
          2 * static_cast<int64_t>(covered) - 3 * pattern.cost - int64_t{2} * region.feature->cost + 12;
      if (covered == 0 || gain <= best_gain) continue;
      // A line that first goes wrong far from the origin has the wrong slope, and fits only this table.
      if (is_slanted && 3 * sizes_[rows[misfit]] > 2 * reach_) continue;
      pattern.explain(table_, std::span(rows).first(covered), seen_);
      if (!is_convincing(pattern, covered)) continue;
      region.bound = region.key(rows[covered - 1]) + 1;
      best = Case{region, &pattern, seen_};
      best_gain = gain;
    }
  }

  std::optional<std::vector<Case>> decision_list(Rows rows, size_t most) {
    std::vector<Case> cases;
    while (cases.size() + 1 < most) {
      std::optional<Case> best;
      int64_t best_gain = 0;
      for (const Feature& feature : features_) {
        if (feature.divides_cases) peel({&feature, 1}, rows, best, best_gain);
        if (feature.either_way) peel({&feature, -1}, rows, best, best_gain);
      }
      if (!best) break;
      std::erase_if(rows, [&](size_t row) { return best->region.key(row) < best->region.bound; });
      cases.push_back(std::move(*best));
      if (std::optional<Case> rest = cover(rows)) {
        cases.push_back(std::move(*rest));
        return cases;
      }
    }
    return std::nullopt;
  }

  Term written(const std::vector<Case>& cases) const {
    if (5 * (cases.size() - 1) > rows_.size()) return {};
    Term rest = cases.back().pattern->condition(cases.back().truth);
    for (size_t i = cases.size() - 1; i-- > 0;) {
      const Region& region = cases[i].region;
      const Term own = cases[i].pattern->condition(cases[i].truth);
      if (own.is_truth(true)) {
        rest = disjunction({region.condition(), rest});
      } else if (own.is_truth(false)) {
        rest = conjunction({Region{region.feature, -region.side, 1 - region.bound}.condition(), rest});
      } else {
        rest = rest.is_truth(false) ? conjunction({region.condition(), own})
                                    : choice(region.condition(), own, rest);
      }
    }
    return with_exceptions(rest, std::min(most_exceptions, rows_.size() / 5 + 1 - cases.size()));
  }

  Term listing(const Rows& rows) const {
    std::map<Numbers, Numbers> groups;  // the last coordinate, by the others
    for (const size_t row : rows) {
      Numbers place;
      for (const Coordinate& coordinate : table_.coordinates) place.push_back(coordinate.values[row]);
      groups[Numbers(place.begin(), place.end() - 1)].push_back(place.back());
    }
    Terms cases;
    for (auto& [others, values] : groups) {
      std::ranges::sort(values);
      Terms tests;
      for (const int64_t value : others) tests.push_back(equal(table_.coordinates[tests.size()].term, value));
      tests.push_back(membership(table_.coordinates.back().term, values));
      cases.push_back(conjunction(tests));
    }
    return disjunction(cases);
  }

  // Null if there would be too many, or one that is not nearer the origin than `far`.
  Term with_exceptions(const Term& formula, size_t most, int64_t far = INT64_MAX) const {
    const std::optional<Numbers> values = formula ? table_.values_of(formula) : std::nullopt;
    if (!values) return {};
    Rows missing;
    Rows surplus;
    for (const size_t row : rows_) {
      if (((*values)[row] == 1) == table_.truth[row]) continue;
      (table_.truth[row] ? missing : surplus).push_back(row);
      if (sizes_[row] >= far || missing.size() + surplus.size() > most) return {};
    }
    return disjunction({conjunction({formula, negation(listing(surplus))}), listing(missing)});
  }

  const Table& table_;
  std::vector<Feature> features_;
  std::vector<Pattern> patterns_;
  std::vector<int64_t> sizes_;  // how far each row is from the origin
  Rows rows_;                   // the nearest first
  int64_t reach_ = 0;
  Truths seen_;
};

}  // namespace

Term fit_formula(Table table, size_t bytes) {
  if (table.truth.empty() || table.coordinates.empty()) return {};
  const Terms terms = table.abstract();
  const Term formula = Fitter(table, bytes).run();
  return formula ? substituted(formula, terms) : formula;
}

}  // namespace pagoda::discover
