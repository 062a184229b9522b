#pragma once

#include <memory>

#include "tile/cover.hpp"

// Ways to look for a tiling. Each is good where the others are poor, so they take turns.
namespace pagoda::tile {

class Hunter {
 public:
  enum class Status { open, found, exhausted };
  virtual ~Hunter() = default;
  // Goes on from where it stopped, for about so many placements looked at.
  virtual Status run(int64_t effort) = 0;
  virtual Placements tiling() const = 0;
  // Some cells round the place that it has found hardest to cover, the hardest first.
  virtual std::vector<Index> trouble() const { return {}; }
};

// Backtracks in the order of the cells and remembers the frontiers that failed: best on narrow boards.
std::unique_ptr<Hunter> sweeping_hunter(const Cover& cover, size_t memory_bytes);
// Backtracks on the cell with the fewest placements left: best on cramped boards.
// Given `wanted` cells, it covers those and leaves any others bare.
std::unique_ptr<Hunter> choosy_hunter(const Cover& cover, std::vector<Index> wanted = {});
// Covers a bare cell, lifting what is in the way: best on large boards. It never gives up, and needs an
// endless supply of pieces.
std::unique_ptr<Hunter> mending_hunter(const Cover& cover);

}  // namespace pagoda::tile
