#pragma once

#include "prune/boards/board.hpp"
#include "prune/ground/ground.hpp"

namespace pagoda::prune {

// A game in which each move puts a stone of the mover's on an empty spot, for good, and whether it may
// depends only on which spots are filled. A stone is a fact about a cell that the `win` rules read.
class Spots {
 public:
  struct Stone {
    size_t cell = 0;
    Choice value = 0;
    friend auto operator<=>(const Stone&, const Stone&) = default;
  };
  // Some spots, a bit for each.
  struct Pattern {
    Word empty = 0;
    Word filled = 0;
    friend auto operator<=>(const Pattern&, const Pattern&) = default;
  };
  struct Placing {
    Stone stone;
    Pattern needs;  // it is legal just where the spots are so
  };

  // The rules' probes are the conditions of their end rules. Throws Unsupported for any other game.
  explicit Spots(Ground& ground);

  Ground& ground() const { return ground_; }
  size_t size() const { return placings_.size(); }
  Word all() const { return ~Word{0} >> (64 - size()); }
  const std::optional<Placing>& placing(size_t spot, size_t player) const { return placings_[spot][player]; }
  bool is_free() const;  // either player may fill any empty spot
  Score stuck() const { return stuck_; }

  Word stones(const model::State& state, size_t player) const;
  // The pattern that a state has just if it is in the case, for the states that play reaches.
  Pattern pattern_of(const Case& tests, const Case& given) const;
  // Where each spot goes, for each rearrangement of the cells that takes stones to stones.
  std::vector<std::vector<size_t>> rearrangements() const;

 private:
  Stone stone_of(const Operator& move, const std::set<size_t>& arrays) const;
  Ground::Facts filling(size_t spot) const;

  Ground& ground_;
  std::vector<std::array<std::optional<Placing>, 2>> placings_;
  Score stuck_ = -1;
};

}  // namespace pagoda::prune
