#pragma once

#include <memory>

#include "tile/cover.hpp"

// Ways to look for a tiling. Each is good where the others are poor, so they take turns.
namespace pagoda::tile {

class Search {
 public:
  enum class Status { open, found, exhausted };
  virtual ~Search() = default;

  // Goes on from where it stopped.
  Status run(Work work) {
    Status status = Status::open;
    for (const Work end = spent() + work; status == Status::open && spent() < end;) status = step();
    return status;
  }
  virtual Placements tiling() const = 0;
  // Some cells round the place that it has found hardest to cover, the hardest first.
  virtual std::vector<Index> hardest_cells() const { return {}; }

 private:
  virtual Status step() = 0;
};

// Backtracks in the order of the cells and remembers the frontiers that failed: best on narrow boards.
std::unique_ptr<Search> sweep_search(const Cover& cover);
// Backtracks on the cell with the fewest placements left: best on cramped boards.
// Given `wanted` cells, it covers those and leaves any others bare.
std::unique_ptr<Search> fewest_choices_search(const Cover& cover, std::vector<Index> wanted = {});
// Covers a bare cell, lifting what is in the way: best on large boards. It never gives up, and needs an
// endless supply of pieces.
std::unique_ptr<Search> local_search(const Cover& cover);

}  // namespace pagoda::tile
