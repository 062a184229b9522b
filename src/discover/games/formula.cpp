#include "discover/games/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "discover/games/patterns.hpp"
#include "discover/games/sectors.hpp"

namespace pagoda::discover {
namespace {

using Rows = std::vector<size_t>;

constexpr size_t most_regions = 24;
constexpr size_t most_exceptions = 120;
constexpr size_t most_plane_exceptions = 1000;
constexpr size_t most_rows_for_regions = 1000;

// side * gauge < bound
struct Region {
  const Gauge* gauge = nullptr;  // null for everything
  int64_t side = 1;
  int64_t bound = 0;

  int64_t key(size_t row) const { return side * gauge->values[row]; }
  bool contains(size_t row) const { return gauge == nullptr || key(row) < bound; }
  std::string text() const {
    if (side > 0) return bound == 0 ? gauge->compared("<", 0) : gauge->compared("<=", bound - 1);
    return bound == 0 ? gauge->compared(">", 0) : gauge->compared(">=", 1 - bound);
  }
};

struct Case {
  Region region;
  const Pattern* pattern = nullptr;
  std::vector<int8_t> truth = {};
};

std::string operand_of_and(const std::string& text) {
  return mentions(text, "or") || text.starts_with("if ") ? "(" + text + ")" : text;
}
std::string operand_of_or(const std::string& text) {
  return text.starts_with("if ") ? "(" + text + ")" : text;
}

class Fitter {
 public:
  Fitter(const Table& table, const Deadline& deadline)
      : table_(table),
        deadline_(deadline),
        truth_(table.truth.begin(), table.truth.end()),
        gauges_(gauges_of(table)),
        patterns_(Pattern::all_of(table, gauges_)),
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
    std::stable_sort(rows_.begin(), rows_.end(), [&](size_t a, size_t b) { return sizes_[a] < sizes_[b]; });
    reach_ = sizes_[rows_[rows_.size() * 9 / 10]];
  }

  std::optional<std::string> run() {
    if (const auto whole = cover(rows_)) return written({*whole});
    const bool has_sectors = is_plane(table_);
    const bool may_branch = !has_sectors || rows_.size() <= most_rows_for_regions;
    if (const auto cases = may_branch ? decision_list(rows_, 2) : std::nullopt) return written(*cases);
    for (const int64_t corner : {reach_ / 8 + 1, reach_ / 3}) {
      const auto whole = cover(beyond(corner));
      if (auto text = whole ? written({*whole}) : std::nullopt) return text;
    }
    if (has_sectors) return by_sectors();
    for (const int64_t corner : {int64_t{0}, reach_ / 7, reach_ / 3}) {
      const auto cases = decision_list(beyond(corner), most_regions);
      if (auto text = cases ? written(*cases) : std::nullopt) return text;
    }
    return std::nullopt;
  }

 private:
  std::optional<std::string> by_sectors() const {
    const std::optional<Approximation> sectors = fit_sectors(table_, deadline_);
    if (!sectors) return std::nullopt;
    // Far exceptions are a sign that they go on for ever.
    for (const size_t row : beyond(2 * reach_ / 3)) {
      if (sectors->truth[row] != table_.truth[row]) return std::nullopt;
    }
    return with_exceptions(*sectors, most_plane_exceptions);
  }

  Rows beyond(int64_t corner) const {
    Rows rows;
    std::copy_if(rows_.begin(), rows_.end(), std::back_inserter(rows),
                 [&](size_t row) { return sizes_[row] >= corner; });
    return rows;
  }

  // How many of the rows, from the first, the pattern explains. It leaves each class's truth in `seen_`.
  size_t sweep(const Pattern& pattern, const Rows& rows, size_t end) {
    seen_.assign(pattern.class_count(), -1);
    classes_seen_ = 0;
    for (size_t i = 0; i < end; ++i) {
      int8_t& known = seen_[pattern.class_of(rows[i])];
      if (known < 0) {
        known = truth_[rows[i]];
        ++classes_seen_;
      } else if (known != truth_[rows[i]]) {
        return i;
      }
    }
    return end;
  }

  // A pattern counts only where its classes come round again.
  bool is_convincing(const Pattern& pattern, size_t rows) const {
    return pattern.cost() == 0 || 2 * rows >= 5 * classes_seen_;
  }

  std::optional<Case> cover(const Rows& rows) {
    for (const Pattern& pattern : patterns_) {
      if (sweep(pattern, rows, rows.size()) == rows.size() && is_convincing(pattern, rows.size()))
        return Case{{}, &pattern, seen_};
    }
    return std::nullopt;
  }

  // The region that some pattern explains best, among those where the gauge is small, or large.
  void peel(Region region, Rows rows, std::optional<Case>& best, int64_t& best_gain) {
    deadline_.enforce();
    std::stable_sort(rows.begin(), rows.end(),
                     [&](size_t a, size_t b) { return region.key(a) < region.key(b); });
    std::vector<size_t> level_begin(rows.size());
    for (size_t i = 1; i < rows.size(); ++i)
      level_begin[i] = region.key(rows[i]) == region.key(rows[i - 1]) ? level_begin[i - 1] : i;
    const bool is_slanted = region.gauge->terms.size() > 2;
    for (const Pattern& pattern : patterns_) {
      if (2 * std::ssize(rows) - 3 * int64_t{pattern.cost()} + 12 <= best_gain) break;
      const size_t misfit = sweep(pattern, rows, rows.size());
      if (misfit == rows.size()) continue;
      const size_t covered = level_begin[misfit];
      const int64_t gain = 2 * static_cast<int64_t>(covered) - int64_t{3} * pattern.cost() -
                           int64_t{2} * region.gauge->cost + 12;
      if (covered == 0 || gain <= best_gain) continue;
      // A line that first goes wrong far from the origin has the wrong slope, and fits only this table.
      if (is_slanted && 3 * sizes_[rows[misfit]] > 2 * reach_) continue;
      sweep(pattern, rows, covered);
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
      for (const Gauge& gauge : gauges_) {
        if (gauge.divides_cases) peel({&gauge, 1}, rows, best, best_gain);
        if (gauge.either_way) peel({&gauge, -1}, rows, best, best_gain);
      }
      if (!best) break;
      std::erase_if(rows, [&](size_t row) { return best->region.contains(row); });
      cases.push_back(std::move(*best));
      if (std::optional<Case> rest = cover(rows)) {
        cases.push_back(std::move(*rest));
        return cases;
      }
    }
    return std::nullopt;
  }

  static std::string text_of(const std::vector<Case>& cases) {
    std::string text = cases.back().pattern->text(cases.back().truth);
    for (size_t i = cases.size() - 1; i-- > 0;) {
      const Region& region = cases[i].region;
      const Region outside{region.gauge, -region.side, 1 - region.bound};
      const std::string own = cases[i].pattern->text(cases[i].truth);
      if (own == "true") {
        text = text == "false" ? region.text() : region.text() + " or " + operand_of_or(text);
      } else if (own == "false") {
        text = text == "true" ? outside.text() : outside.text() + " and " + operand_of_and(text);
      } else if (text == "false") {
        text = region.text() + " and " + operand_of_and(own);
      } else {
        text = fmt::format("if {} then {} else {}", region.text(), own, text);
      }
    }
    return text;
  }

  std::string listing(const Rows& rows) const {
    const Coordinate& last = table_.coordinates.back();
    std::map<Texts, std::vector<int64_t>> groups;
    for (const size_t row : rows) {
      Texts tests;
      for (const Coordinate& coordinate : table_.coordinates) {
        if (&coordinate != &last)
          tests.push_back(fmt::format("{} == {}", coordinate.name, coordinate.values[row]));
      }
      groups[tests].push_back(last.values[row]);
    }
    Texts cases;
    for (auto& [tests, values] : groups) {
      std::sort(values.begin(), values.end());
      Texts all = tests;
      all.push_back(membership(last.name, values));
      cases.push_back(joined(all, " and "));
    }
    return joined(cases, " or ");
  }

  std::optional<std::string> written(const std::vector<Case>& cases) const {
    if (5 * (cases.size() - 1) > rows_.size()) return std::nullopt;
    Approximation approximation{text_of(cases), {}};
    for (size_t row = 0; row < rows_.size(); ++row) {
      const Case& own = *std::find_if(cases.begin(), cases.end(),
                                      [&](const Case& one) { return one.region.contains(row); });
      approximation.truth.push_back(own.truth[own.pattern->class_of(row)] == 1);
    }
    return with_exceptions(approximation, std::min(most_exceptions, rows_.size() / 5 + 1 - cases.size()));
  }

  std::optional<std::string> with_exceptions(const Approximation& approximation, size_t most) const {
    Rows missing;
    Rows surplus;
    for (const size_t row : rows_) {
      if (approximation.truth[row] != table_.truth[row])
        (table_.truth[row] ? missing : surplus).push_back(row);
    }
    if (missing.size() + surplus.size() > most) return std::nullopt;
    std::string text = approximation.text;
    if (!surplus.empty())
      text =
          fmt::format("{}not ({})", text == "true" ? "" : operand_of_and(text) + " and ", listing(surplus));
    if (!missing.empty()) text = (text == "false" ? "" : operand_of_or(text) + " or ") + listing(missing);
    return text;
  }

  const Table& table_;
  const Deadline& deadline_;
  std::vector<int8_t> truth_;
  std::vector<Gauge> gauges_;
  std::vector<Pattern> patterns_;
  std::vector<int64_t> sizes_;  // how far each row is from the origin
  Rows rows_;                   // the nearest first
  int64_t reach_ = 0;
  std::vector<int8_t> seen_;
  size_t classes_seen_ = 0;
};

}  // namespace

std::optional<std::string> fit_formula(const Table& table, const Deadline& deadline) {
  if (table.truth.empty() || table.coordinates.empty()) return std::nullopt;
  return Fitter(table, deadline).run();
}

}  // namespace pagoda::discover
