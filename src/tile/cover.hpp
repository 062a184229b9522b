#pragma once

#include <span>

#include "tile/tile.hpp"

namespace pagoda::tile {

using Index = uint32_t;
constexpr Index no_index = UINT32_MAX;

// Lists of indices, stored end to end.
class Lists {
 public:
  void add(std::span<const Index> list);
  Index size() const { return static_cast<Index>(ends_.size() - 1); }
  std::span<const Index> operator[](size_t list) const {
    return {items_.data() + ends_[list], items_.data() + ends_[list + 1]};
  }
  // For each index below `count`, the lists that hold it.
  Lists inverted(size_t count) const;

 private:
  std::vector<Index> items_;
  std::vector<Index> ends_{0};
};

// A region with every way to lay a piece in it: an exact cover problem.
struct Cover {
  // Numbered across the narrow way, so that the cells of one piece have numbers close together.
  std::vector<shapes::Cell> cells;
  Lists placements;           // each one's cells, ascending
  std::vector<Index> piece;   // of each placement
  Lists covering;             // each cell's placements
  std::vector<Index> supply;  // of each piece; empty if there is no limit

  Index cell_count() const { return static_cast<Index>(cells.size()); }
  // Whether every placement is two cells side by side, and there is no limit on them.
  bool is_of_dominoes() const;
};

using Placements = std::vector<Index>;

// The parts of the board that can be tiled apart from each other, the smallest first.
std::vector<Cover> covers_of(const Puzzle& puzzle);

bool is_tiling(const Cover& cover, const Placements& placements);

}  // namespace pagoda::tile
