#pragma once

#include "tile/cover.hpp"

namespace pagoda::tile {

inline bool is_dark(const shapes::Cell& cell) { return (cell.x + cell.y) % 2 == 0; }
Index other_half(const Cover& cover, Placement domino, Index cell);

// A tiling by dominoes or, if there is none, a Hall set.
struct Matching {
  Placements tiling;
  std::vector<Index> needy;
  std::vector<Index> partners;  // every cell that can share a domino with one of `needy`: one too few
};

Matching match_dominoes(const Cover& cover);

}  // namespace pagoda::tile
