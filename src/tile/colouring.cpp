#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

#include "algebra/linear.hpp"
#include "support/errors.hpp"
#include "support/lists.hpp"
#include "tile/methods.hpp"

namespace pagoda::tile {
namespace {

constexpr int longest_period = 16;
constexpr size_t most_classes_for_every_pattern = 12;
constexpr size_t most_classes_for_lattice = 200;
constexpr size_t most_cells_for_farkas = 400;
constexpr size_t most_census_entries = 5'000'000;
constexpr size_t most_farkas_entries = 1'000'000;
constexpr size_t bytes_per_entry = 112;
constexpr int64_t largest_weight = 999;
constexpr Work kLinearProgram = 1e6;

// The weights that placements cover.
struct Spread {
  bool any = false;
  int64_t least = 0;
  int64_t most = 0;
  int64_t step = 0;  // they all differ by multiples of this

  void add(int64_t weight) {
    if (!std::exchange(any, true)) least = most = weight;
    step = std::gcd(step, weight - least);
    least = std::min(least, weight);
    most = std::max(most, weight);
  }
};

// How many pieces a tiling takes, or 0 if that is not fixed.
int64_t pieces_needed(const Cover& cover) {
  Spread sizes;
  for (const Index way : cover.ways()) sizes.add(std::ssize(cover.layout().ways[way].offsets));
  return sizes.any && sizes.step == 0 && cover.cell_count() % sizes.least == 0
             ? cover.cell_count() / sizes.least
             : 0;
}

std::optional<Colouring> argument_from(Spread spread, int64_t pieces, int64_t total) {
  // With any number of pieces, only what holds of 0 too carries over to their sum.
  if (pieces == 0) spread.add(0);
  const auto argument = [&](Colouring::Kind kind, int64_t each, int64_t modulus) {
    return Colouring{{}, total, kind, each, modulus, each == 0 ? 0 : pieces};
  };
  const int64_t excess = total - pieces * spread.least;
  if (spread.step == 0) {
    return excess == 0 ? std::nullopt : std::optional(argument(Colouring::Kind::exactly, spread.least, 0));
  }
  for (int64_t modulus = 2; modulus <= spread.step; ++modulus) {
    if (spread.step % modulus != 0 || excess % modulus == 0) continue;
    return argument(Colouring::Kind::residue, (spread.least % modulus + modulus) % modulus, modulus);
  }
  if (excess < 0 && (pieces > 0 || spread.least == 0))
    return argument(Colouring::Kind::at_least, spread.least, 0);
  if (total > pieces * spread.most && (pieces > 0 || spread.most == 0)) {
    return argument(Colouring::Kind::at_most, spread.most, 0);
  }
  return std::nullopt;
}

// Cells in one class get one weight.
struct Classes {
  std::vector<Index> of_cell;
  size_t count = 0;

  Weights spread_over_cells(const Weights& weights) const {
    return mapped(of_cell, [&](const Index own) { return weights[own]; });
  }
};

// How many cells of each class are under each placement, and on the whole board.
struct Census {
  std::set<Weights> placements;
  Weights board;
};

// Two placements that lie the same way, and start in the same class, must cover the same classes.
// None if it is too large.
std::optional<Census> census_of(const Cover& cover, const Classes& classes) {
  const size_t most_entries = std::min(most_census_entries, cover.layout().spare_bytes / 4 / sizeof(int64_t));
  Census census{{}, Weights(classes.count)};
  for (const Index own : classes.of_cell) ++census.board[own];
  for (const Index way : cover.ways()) {
    spend(kLookUp * cover.cell_count());
    std::vector<bool> seen(classes.count);
    for (Index cell = 0; cell < cover.cell_count(); ++cell) {
      const Placement placement = seen[classes.of_cell[cell]] ? Placement() : cover.placed(way, cell);
      if (!placement) continue;
      seen[classes.of_cell[cell]] = true;
      spend(kLookUp * static_cast<Work>(cover.way_of(placement).offsets.size() + classes.count));
      Weights counts(classes.count);
      for (const Index under : cover.cells(placement)) ++counts[classes.of_cell[under]];
      census.placements.insert(std::move(counts));
    }
    if (census.placements.size() * classes.count > most_entries) return std::nullopt;
  }
  return census;
}

// The cell (x, y) is in the class of (x mod across, y mod up) or, with a slope, of (x + slope y) mod across.
struct Period {
  int across = 1;
  int up = 1;
  int slope = 0;
};

Classes classes_of(const Cover& cover, const Period& period) {
  Classes classes{{}, static_cast<size_t>(period.across) * static_cast<size_t>(period.up)};
  for (Index i = 0; i < cover.cell_count(); ++i) {
    const shapes::Cell cell = cover.position(i);
    const int own = (cell.x + period.slope * cell.y) % period.across * period.up + cell.y % period.up;
    classes.of_cell.push_back(static_cast<Index>(own));
  }
  return classes;
}

// The simplest first. Beyond the shortest, only periods that go with a piece's length are of use.
std::vector<Period> periods_for(const Cover& cover) {
  std::set<int> lengths{1, 2, 3, 4};
  for (const Index way : cover.ways())
    lengths.insert({cover.layout().ways[way].size.x, cover.layout().ways[way].size.y});
  std::vector<Period> periods;
  for (const int across : lengths) {
    const int slopes = across > longest_period ? 2 : across;
    for (int slope = 1; slope < slopes; ++slope) periods.push_back({across, 1, slope});
    for (const int up : lengths) {
      if (across <= longest_period * longest_period / up && across * up > 1) periods.push_back({across, up});
    }
  }
  std::ranges::stable_sort(
      periods, [](const Period& a, const Period& b) { return a.across * a.up < b.across * b.up; });
  return periods;
}

int64_t weigh(const Weights& counts, const Weights& weights) {
  return std::inner_product(counts.begin(), counts.end(), weights.begin(), int64_t{0});
}

// Weights under which each placement covers 0, or 0 modulo some number, and the board does not. They
// exist just when the board is no sum of placements with integer factors, negative ones allowed.
std::optional<Weights> lattice_weights(const Census& census) {
  algebra::Lattice sums(census.board.size());
  for (const Weights& placement : census.placements) sums.insert({placement.begin(), placement.end()});
  const auto obstruction = sums.obstruction({census.board.begin(), census.board.end()});
  if (!obstruction) return std::nullopt;
  const mpz_class& modulus = obstruction->modulus;
  Weights weights;
  for (mpz_class weight : obstruction->weights) {
    if (modulus != 0) weight = (weight % modulus + modulus) % modulus;
    if (abs(weight) > largest_weight) return std::nullopt;
    weights.push_back(weight.get_si());
  }
  return weights;
}

// Weights under which each placement covers at least 0, and the board less. They exist just when the board
// is no sum of placements with fractional factors >= 0. It gives up after a fixed amount of work.
std::optional<Weights> farkas_weights(const Census& census) {
  const Deadline budget = Deadline().limited_to(kLinearProgram);
  const size_t count = census.board.size();
  std::vector<algebra::Inequality> wanted{{{census.board.begin(), census.board.end()}, 1}};
  for (mpq_class& entry : wanted[0].row) entry = -entry;
  for (const Weights& each : census.placements) wanted.push_back({{each.begin(), each.end()}, 0});
  std::optional<algebra::Rationals> exact;
  try {
    exact = algebra::cheapest_solution(wanted, algebra::Rationals(count, 1), largest_weight * count, budget);
  } catch (const OutOfTime&) {
    if (budget.work_left() > 0) throw;
  }
  if (!exact) return std::nullopt;
  // Rounding up keeps each placement at 0 or more, so the least scale that leaves the board below 0 will do.
  mpq_class largest = 0;
  for (const mpq_class& weight : *exact) largest = std::max<mpq_class>(largest, abs(weight));
  for (int64_t scale = 1; scale <= largest_weight; ++scale) {
    Weights weights;
    for (const mpq_class& weight : *exact)
      weights.push_back(-algebra::round_down(-weight * scale / largest).get_si());
    if (weigh(census.board, weights) < 0) return weights;
  }
  return std::nullopt;
}

// Shades one class, or any set of them if they are few, and keeps the plainest argument.
std::optional<Weights> shading_for(const Census& census, int64_t pieces) {
  const size_t count = census.board.size();
  const bool every = count <= most_classes_for_every_pattern;
  std::optional<Weights> best;
  std::pair<int, Colouring::Kind> best_rank;
  for (size_t choice = 0; choice < (every ? size_t{1} << count : count); ++choice) {
    Weights weights(count);
    for (size_t own = 0; own < count; ++own)
      weights[own] = (every ? (choice >> own) % 2 == 1 : choice == own);
    spend(kLookUp * static_cast<Work>(census.placements.size() * count));
    Spread spread;
    for (const Weights& placement : census.placements) spread.add(weigh(placement, weights));
    const auto argument = argument_from(spread, pieces, weigh(census.board, weights));
    if (!argument) continue;
    const std::pair rank(every ? std::popcount(choice) : 1, argument->kind);
    if (!best || rank < best_rank) std::tie(best, best_rank) = std::pair(weights, rank);
  }
  return best;
}

}  // namespace

std::optional<Colouring> argue(const Cover& cover, const Weights& weights) {
  Spread spread;
  cover.for_each_placement([&](Index /*first*/, Placement placement) {
    int64_t weight = 0;
    for (const Index cell : cover.cells(placement)) weight += weights[cell];
    spread.add(weight);
  });
  auto colouring = argument_from(spread, pieces_needed(cover),
                                 std::accumulate(weights.begin(), weights.end(), int64_t{0}));
  if (colouring) colouring->weights = weights;
  return colouring;
}

std::optional<Colouring> plain_colouring(const Cover& cover) {
  Weights bare(cover.cell_count(), 1);
  cover.for_each_placement([&](Index /*first*/, Placement placement) {
    for (const Index cell : cover.cells(placement)) bare[cell] = 0;
  });
  if (auto colouring = argue(cover, bare)) return colouring;
  return argue(cover, Weights(cover.cell_count(), 1));
}

std::optional<Colouring> periodic_colouring(const Cover& cover) {
  const int64_t pieces = pieces_needed(cover);
  // Between dominoes, the chessboard is the only colouring that says more than a Hall set.
  const std::vector<Period> periods =
      cover.is_of_dominoes() ? std::vector{Period{2, 1, 1}} : periods_for(cover);
  for (const bool shading : {true, false}) {
    for (const Period& period : periods) {
      const Classes classes = classes_of(cover, period);
      if (classes.count > (shading ? most_cells_for_farkas : most_classes_for_lattice)) continue;
      const std::optional<Census> census = census_of(cover, classes);
      if (!census) continue;
      const auto weights = shading ? shading_for(*census, pieces) : lattice_weights(*census);
      if (auto colouring = weights ? argue(cover, classes.spread_over_cells(*weights)) : std::nullopt) {
        return colouring;
      }
    }
  }
  return std::nullopt;
}

std::optional<Colouring> free_colouring(const Cover& cover) {
  const size_t count = cover.cell_count();
  if (count > most_cells_for_farkas) return std::nullopt;
  Classes classes{std::vector<Index>(count), count};
  std::iota(classes.of_cell.begin(), classes.of_cell.end(), 0);
  const std::optional<Census> census = census_of(cover, classes);
  if (!census) return std::nullopt;
  std::optional<Weights> weights;
  if (count <= most_classes_for_lattice) weights = lattice_weights(*census);
  const size_t entries = count * census->placements.size();
  const bool fits = (entries + 2 * count * count) * bytes_per_entry < cover.layout().spare_bytes / 4;
  if (!weights && entries <= most_farkas_entries && fits) weights = farkas_weights(*census);
  return weights ? argue(cover, *weights) : std::nullopt;
}

}  // namespace pagoda::tile
