#include "tile/cover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>

namespace pagoda::tile {
namespace {

using shapes::Cell;
using shapes::Shape;

constexpr size_t most_placed_cells = 60'000'000;
constexpr size_t most_pieces = 255;

// Pieces that can lie in the same ways are one kind, so that exchanging two gives no new tiling.
struct PieceKind {
  Index first = 0;
  Index copies = 0;
};
using PieceKinds = std::map<std::vector<Shape>, PieceKind>;

PieceKinds kinds_of(const Puzzle& puzzle) {
  PieceKinds kinds;
  for (Index piece = 0; piece < puzzle.pieces.size(); ++piece) {
    std::vector<Shape> ways = shapes::orientations(puzzle.pieces[piece].shape, puzzle.turning);
    std::sort(ways.begin(), ways.end());
    ++kinds.try_emplace(std::move(ways), PieceKind{piece}).first->second.copies;
  }
  return kinds;
}

void enforce_limits(const Puzzle& puzzle, const PieceKinds& kinds) {
  size_t placed = 0;
  for (const auto& [ways, kind] : kinds) {
    for (const Shape& way : ways) {
      const Cell size = shapes::bounds(way);
      const auto across = static_cast<size_t>(std::max(0, puzzle.board.width - size.x + 1));
      const auto up = static_cast<size_t>(std::max(0, puzzle.board.height - size.y + 1));
      placed += std::min(across * up, puzzle.board.cells.size()) * way.size();
    }
  }
  if (placed > most_placed_cells) {
    throw InputError(fmt::format("the ways to lay a piece cover {} cells in all, and the limit is {}", placed,
                                 most_placed_cells));
  }
}

// With the board's cells in their own order, and no `covering`.
Cover whole_cover(const Puzzle& puzzle) {
  const shapes::Drawing& board = puzzle.board;
  const PieceKinds kinds = kinds_of(puzzle);
  enforce_limits(puzzle, kinds);
  const auto height = static_cast<size_t>(board.height);
  const auto square = [&](int x, int y) { return static_cast<size_t>(x) * height + static_cast<size_t>(y); };
  std::vector<Index> index(square(board.width, 0), no_index);
  for (Index i = 0; i < board.cells.size(); ++i) index[square(board.cells[i].x, board.cells[i].y)] = i;

  Cover cover;
  cover.cells = board.cells;
  if (puzzle.once) cover.supply.resize(puzzle.pieces.size());
  std::vector<Index> placed;
  for (const auto& [ways, kind] : kinds) {
    if (puzzle.once) cover.supply[kind.first] = kind.copies;
    for (const Shape& way : ways) {
      const Cell size = shapes::bounds(way);
      for (const Cell& anchor : board.cells) {
        const Cell corner{anchor.x - way[0].x, anchor.y - way[0].y};
        if (corner.y < 0 || corner.x + size.x > board.width || corner.y + size.y > board.height) continue;
        placed.clear();
        for (const Cell& cell : way) placed.push_back(index[square(corner.x + cell.x, corner.y + cell.y)]);
        if (std::find(placed.begin(), placed.end(), no_index) != placed.end()) continue;
        cover.placements.add(placed);
        cover.piece.push_back(kind.first);
      }
    }
  }
  return cover;
}

// Each cell's part, numbered from 0. A limited supply ties all parts together.
std::vector<Index> parts_of(const Cover& whole) {
  std::vector<Index> part(whole.cells.size());
  if (!whole.supply.empty()) return part;
  boost::disjoint_sets_with_storage<> sets(whole.cells.size());
  for (Index placement = 0; placement < whole.placements.size(); ++placement) {
    for (const Index cell : whole.placements[placement]) sets.union_set(cell, whole.placements[placement][0]);
  }
  std::vector<Index> number(whole.cells.size(), no_index);
  Index parts = 0;
  for (Index cell = 0; cell < part.size(); ++cell) {
    Index& own = number[sets.find_set(cell)];
    if (own == no_index) own = parts++;
    part[cell] = own;
  }
  return part;
}

bool by_rows(const Cell& a, const Cell& b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); }

void order_across_the_narrow_way(std::vector<Index>& members, const std::vector<Cell>& cells) {
  const auto lower = [&](Index a, Index b) { return by_rows(cells[a], cells[b]); };
  const auto [bottom, top] = std::minmax_element(members.begin(), members.end(), lower);
  if (cells[*top].y - cells[*bottom].y > cells[members.back()].x - cells[members.front()].x) {
    std::sort(members.begin(), members.end(), lower);
  }
}

}  // namespace

void Lists::add(std::span<const Index> list) {
  items_.insert(items_.end(), list.begin(), list.end());
  ends_.push_back(static_cast<Index>(items_.size()));
}

Lists Lists::inverted(size_t count) const {
  Lists result;
  result.ends_.resize(count + 1);
  result.items_.resize(items_.size());
  for (const Index item : items_) ++result.ends_[item + 1];
  std::partial_sum(result.ends_.begin(), result.ends_.end(), result.ends_.begin());
  std::vector<Index> next = result.ends_;
  for (Index list = 0; list < size(); ++list) {
    for (const Index item : (*this)[list]) result.items_[next[item]++] = list;
  }
  return result;
}

bool Cover::is_of_dominoes() const {
  for (Index placement = 0; placement < placements.size(); ++placement) {
    const auto pair = placements[placement];
    if (pair.size() != 2) return false;
    if (std::abs(cells[pair[0]].x - cells[pair[1]].x) + std::abs(cells[pair[0]].y - cells[pair[1]].y) != 1) {
      return false;
    }
  }
  return supply.empty();
}

std::vector<Cover> covers_of(const Puzzle& puzzle) {
  if (puzzle.pieces.size() > most_pieces) {
    throw InputError(fmt::format("{} pieces pass the limit of {}", puzzle.pieces.size(), most_pieces));
  }
  const Cover whole = whole_cover(puzzle);
  const std::vector<Index> part = parts_of(whole);
  std::vector<std::vector<Index>> members(*std::max_element(part.begin(), part.end()) + size_t{1});
  for (Index cell = 0; cell < part.size(); ++cell) members[part[cell]].push_back(cell);

  std::vector<Cover> covers(members.size());
  std::vector<Index> renumbered(part.size());
  for (size_t i = 0; i < covers.size(); ++i) {
    order_across_the_narrow_way(members[i], whole.cells);
    for (const Index cell : members[i]) {
      renumbered[cell] = covers[i].cell_count();
      covers[i].cells.push_back(whole.cells[cell]);
    }
    covers[i].supply = whole.supply;
  }
  std::vector<Index> placed;
  for (Index placement = 0; placement < whole.placements.size(); ++placement) {
    placed.clear();
    for (const Index cell : whole.placements[placement]) placed.push_back(renumbered[cell]);
    std::sort(placed.begin(), placed.end());
    Cover& cover = covers[part[whole.placements[placement][0]]];
    cover.placements.add(placed);
    cover.piece.push_back(whole.piece[placement]);
  }
  for (Cover& cover : covers) cover.covering = cover.placements.inverted(cover.cells.size());
  std::stable_sort(covers.begin(), covers.end(),
                   [](const Cover& a, const Cover& b) { return a.cells.size() < b.cells.size(); });
  return covers;
}

bool is_tiling(const Cover& cover, const Placements& placements) {
  std::vector<Index> layers(cover.cells.size());
  std::vector<Index> left = cover.supply;
  for (const Index placement : placements) {
    for (const Index cell : cover.placements[placement]) ++layers[cell];
    if (!left.empty() && left[cover.piece[placement]]-- == 0) return false;
  }
  return std::all_of(layers.begin(), layers.end(), [](Index count) { return count == 1; });
}

}  // namespace pagoda::tile
