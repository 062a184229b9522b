#include "tile/cover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "support/errors.hpp"

namespace pagoda::tile {
namespace {

using shapes::Cell;
using shapes::Shape;

constexpr size_t most_pieces = 255;
// At the peak of any phase: the layout, the searches, a colouring, or the answer and its report.
constexpr size_t bytes_per_square = 32;
constexpr size_t bytes_per_cell = 96;  // of the board, and of each piece with its orientations

Orientation orientation_of(Index piece, const Shape& shape, int height) {
  const auto offset = [&](const Cell& cell) {
    return static_cast<Index>(cell.x * height + cell.y - shape[0].y);
  };
  Orientation way{piece, shapes::bounds(shape), shape[0].y, std::vector<Index>(shape.size())};
  std::transform(shape.begin(), shape.end(), way.offsets.begin(), offset);
  way.lowest = offset(*std::ranges::find_if(shape, [](const Cell& cell) { return cell.y == 0; }));
  return way;
}

// Pieces that can lie in the same ways are one kind, so that exchanging two gives no new tiling.
void add_ways(const Puzzle& puzzle, Layout& layout) {
  const shapes::Drawing& board = puzzle.board;
  if (puzzle.once) layout.supply.resize(puzzle.pieces.size());
  std::map<std::vector<Shape>, Index> kinds;
  for (Index piece = 0; piece < puzzle.pieces.size(); ++piece) {
    std::vector<Shape> turned = shapes::orientations(puzzle.pieces[piece].shape, puzzle.turning);
    std::sort(turned.begin(), turned.end());
    const Index kind = kinds.try_emplace(std::move(turned), piece).first->second;
    if (puzzle.once) ++layout.supply[kind];
  }
  for (const auto& [turned, piece] : kinds) {
    for (const Shape& shape : turned) {
      const Cell size = shapes::bounds(shape);
      if (size.x > board.width || size.y > board.height) continue;
      layout.ways.push_back(orientation_of(piece, shape, board.height));
    }
  }
}

// Numbers the cells as `square_of` lists them, and finds the placements.
void number_cells(const shapes::Drawing& board, Layout& layout) {
  for (Index cell = 0; cell < layout.square_of.size(); ++cell) layout.cell_of[layout.square_of[cell]] = cell;
  layout.fits.clear();
  layout.fits.reserve(layout.square_of.size() * layout.ways.size());
  for (const Index square : layout.square_of) {
    const Cell at = layout.position(square);
    size_t looks = 1 + layout.ways.size();
    const auto is_cell = [&](Index offset) { return ++looks, layout.cell_of[square + offset] != no_index; };
    for (const Orientation& way : layout.ways) {
      const int bottom = at.y - way.first_y;
      layout.fits.push_back(bottom >= 0 && bottom + way.size.y <= board.height &&
                            at.x + way.size.x <= board.width && std::ranges::all_of(way.offsets, is_cell));
    }
    spend(kLookUp * static_cast<Work>(looks));
  }
}

// Each cell's part, as one of its cells. A limited supply ties all parts together.
std::vector<Index> parts_of(const Layout& layout) {
  std::vector<Index> part(layout.square_of.size());
  if (!layout.supply.empty()) return part;
  std::vector<Index> ranks(part.size());
  std::vector<Index> parents(part.size());
  std::iota(parents.begin(), parents.end(), 0);
  boost::disjoint_sets<Index*, Index*> sets(ranks.data(), parents.data());
  Cover(layout, 0).for_each_placement([&](Index cell, Placement placement) {
    for (const Index offset : layout.ways[placement.way].offsets) {
      sets.union_set(cell, layout.cell_of[placement.square + offset]);
    }
  });
  for (Index cell = 0; cell < part.size(); ++cell) part[cell] = sets.find_set(cell);
  return part;
}

// Lists the cells part by part in `square_of`.
void group_cells(const shapes::Drawing& board, Layout& layout) {
  const std::vector<Index> part_of = parts_of(layout);
  std::vector<Layout::Part> parts(part_of.size());
  std::vector<Index> order;
  std::vector<std::pair<Cell, Cell>> corners(parts.size(), {{board.width, board.height}, {}});
  for (Index cell = 0; cell < part_of.size(); ++cell) {
    const Cell at = board.cells[cell];
    auto& [low, high] = corners[part_of[cell]];
    low = {std::min(low.x, at.x), std::min(low.y, at.y)};
    high = {at.x, std::max(high.y, at.y)};
    if (++parts[part_of[cell]].size == 1) order.push_back(part_of[cell]);
    parts[part_of[cell]].by_rows = high.y - low.y > high.x - low.x;
  }
  std::ranges::stable_sort(order, [&](Index a, Index b) { return parts[a].size < parts[b].size; });
  layout.parts.clear();
  Index first = 0;
  for (const Index part : order) {
    parts[part].first = std::exchange(first, first + parts[part].size);
    layout.parts.push_back(parts[part]);
  }
  const auto width = static_cast<Index>(board.width);
  for (const bool by_rows : {false, true}) {
    spend(kLookUp * static_cast<Work>(layout.cell_of.size()));
    for (Index i = 0; i < layout.cell_of.size(); ++i) {
      const Index square = by_rows ? i % width * layout.height + i / width : i;
      if (layout.cell_of[square] == no_index) continue;
      Layout::Part& part = parts[part_of[layout.cell_of[square]]];
      if (part.by_rows == by_rows) layout.square_of[part.first++] = square;
    }
  }
}

}  // namespace

void require_memory(size_t bytes, size_t room) {
  if (bytes > room) throw Unsupported("it needs more memory than --memory allows");
}

Layout::Layout(const Puzzle& puzzle, size_t memory_bytes) : height(static_cast<Index>(puzzle.board.height)) {
  if (puzzle.pieces.size() > most_pieces) {
    throw InputError(fmt::format("{} pieces pass the limit of {}", puzzle.pieces.size(), most_pieces));
  }
  const shapes::Drawing& board = puzzle.board;
  const size_t squares = static_cast<size_t>(board.width) * height;
  size_t bytes = squares * bytes_per_square + board.cells.size() * bytes_per_cell;
  for (const shapes::Piece& piece : puzzle.pieces) bytes += piece.shape.size() * bytes_per_cell;
  require_memory(bytes, memory_bytes);
  add_ways(puzzle, *this);
  bytes += board.cells.size() * ways.size() / 2;
  require_memory(bytes, memory_bytes);
  spare_bytes = (memory_bytes - bytes) / 4 * 3;  // the rest is the allocator's

  cell_of.resize(squares, no_index);
  for (const Cell& cell : board.cells)
    square_of.push_back(static_cast<Index>(cell.x * board.height + cell.y));
  parts.push_back({0, static_cast<Index>(square_of.size())});
  number_cells(board, *this);
  group_cells(board, *this);
  number_cells(board, *this);
}

Cover::Cover(const Layout& layout, size_t part) : layout_(layout), part_(layout.parts[part]) {
  for (Index way = 0; way < layout.ways.size(); ++way) {
    spend(kLookUp * cell_count());
    const size_t before = placement_count_;
    for (Index cell = 0; cell < cell_count(); ++cell) placement_count_ += placed(way, cell) ? 1U : 0U;
    if (placement_count_ == before) continue;
    ways_.push_back(way);
    offset_count_ += layout.ways[way].offsets.size();
  }
}

bool Cover::is_of_dominoes() const {
  const auto is_domino = [&](Index way) { return layout_.ways[way].size.x * layout_.ways[way].size.y == 2; };
  return layout_.supply.empty() && std::ranges::all_of(ways_, is_domino);
}

}  // namespace pagoda::tile
