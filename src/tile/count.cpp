#include "tile/count.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "support/descriptor.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "tile/frontier.hpp"
#include "tile/integer_matrix.hpp"

namespace pagoda::tile {
namespace {

constexpr size_t widest_for_frontiers = 13;
constexpr size_t frontiers_between_checks = 4096;
constexpr const char* out_of_memory = "the count needs more memory than --memory allows";

// The frontiers with one first bare cell, and in how many ways each comes about.
struct Level {
  FrontierSet frontiers;
  std::vector<mpz_class> ways = {};
};

void enforce_memory(const std::map<Index, Level>& levels, size_t memory_bytes) {
  constexpr size_t bytes_per_count = 64;
  size_t bytes = 0;
  for (const auto& [cell, level] : levels)
    bytes += level.frontiers.bytes() + level.ways.size() * bytes_per_count;
  if (bytes > memory_bytes / 2) throw Unsupported(out_of_memory);
}

}  // namespace

mpz_class count_by_frontiers(const Cover& cover, size_t memory_bytes, const Deadline& deadline) {
  const Frontiers frontiers(cover);
  std::vector<Word> next(frontiers.words());
  std::map<Index, Level> levels;
  const auto arrive = [&](Index cell, const mpz_class& ways) {
    Level& level = levels.try_emplace(cell, Level{FrontierSet(next.size())}).first->second;
    const Index number = level.frontiers.add(next.data());
    level.ways.resize(level.frontiers.size());
    level.ways[number] += ways;
  };
  arrive(0, 1);
  for (; !levels.empty() && levels.begin()->first < cover.cell_count(); levels.erase(levels.begin())) {
    const auto& [cell, level] = *levels.begin();
    for (size_t number = 0; number < level.ways.size(); ++number) {
      if (number % frontiers_between_checks == 0) {
        deadline.enforce();
        enforce_memory(levels, memory_bytes);
      }
      for (const Index placement : frontiers.starting_at(cell)) {
        const Index bare = frontiers.advance(level.frontiers[number], placement, next.data());
        if (bare != no_index) arrive(bare, level.ways[number]);
      }
    }
  }
  mpz_class total = 0;
  if (levels.empty()) return total;
  for (const mpz_class& ways : levels.begin()->second.ways) total += ways;
  return total;
}

// Kasteleyn's theorem. An upright domino takes its sign from the number of cells to the left of its lower
// one, which makes up for the holes that a cycle encloses, so that all tilings have one sign.
mpz_class count_by_determinant(const Cover& cover) {
  std::array<size_t, 2> of_colour{};
  std::vector<size_t> number(cover.cells.size());
  std::vector<int64_t> sign(cover.cells.size());
  std::map<int, size_t> in_row;
  const auto colour = [&](Index cell) {
    return static_cast<size_t>(cover.cells[cell].x + cover.cells[cell].y) % 2;
  };
  for (Index cell = 0; cell < cover.cell_count(); ++cell) {
    number[cell] = of_colour[colour(cell)]++;
    sign[cell] = in_row[cover.cells[cell].y]++ % 2 == 0 ? 1 : -1;
  }
  if (of_colour[0] != of_colour[1]) return 0;
  IntegerMatrix matrix(of_colour[0], of_colour[1]);
  for (Index placement = 0; placement < cover.placements.size(); ++placement) {
    const auto pair = cover.placements[placement];
    const bool upright = cover.cells[pair[0]].x == cover.cells[pair[1]].x;
    matrix.set(number[pair[colour(pair[0])]], number[pair[colour(pair[1])]], upright ? sign[pair[0]] : 1);
  }
  return abs(matrix.determinant());
}

mpz_class count_tilings(const Cover& cover, size_t memory_bytes, const Deadline& deadline) {
  if (!cover.is_of_dominoes() || Frontiers(cover).reach() <= widest_for_frontiers) {
    return count_by_frontiers(cover, memory_bytes, deadline);
  }
  constexpr size_t bytes_per_pair_of_cells = 8;
  if (cover.cells.size() * cover.cells.size() * bytes_per_pair_of_cells > memory_bytes) {
    return count_by_frontiers(cover, memory_bytes, deadline);
  }
  // Nothing else can stop FLINT at the deadline.
  const ProcessResult result =
      run_child([&] { return write_all(1, count_by_determinant(cover).get_str()) ? 0 : 1; }, "", {deadline});
  deadline.enforce();
  if (!result.succeeded()) throw Unsupported("the count " + result.describe_end());
  return mpz_class(result.output);
}

}  // namespace pagoda::tile
