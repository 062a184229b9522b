#pragma once

#include "tile/cover.hpp"

namespace pagoda::tile {

// A tiling by dominoes or, if there is none, a Hall set.
struct Matching {
  Placements tiling;
  std::vector<Index> needy;
  std::vector<Index> partners;  // every cell that can share a domino with one of `needy`: one too few
};

Matching match_dominoes(const Cover& cover);

}  // namespace pagoda::tile
