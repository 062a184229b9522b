#pragma once

#include "tile/cover.hpp"

// Tiling in the order of the cells: the next piece always covers the first bare cell. All that matters of
// such a part tiling is its frontier: that cell, which of the next few are covered, and the pieces used.
namespace pagoda::tile {

using Word = uint64_t;

class Frontiers {
 public:
  explicit Frontiers(const Cover& cover);

  // A frontier is this many words; all zero stands for the empty board.
  size_t words() const { return mask_words_ + supply_words_; }
  size_t reach() const { return reach_; }
  std::span<const Index> starting_at(Index cell) const { return starting_[cell]; }
  // Lays a placement that starts at the first bare cell, and gives the next; no_index if it does not fit.
  Index advance(const Word* frontier, Index placement, Word* next) const;

 private:
  const Cover& cover_;
  Lists starting_;
  size_t reach_ = 1;
  size_t mask_words_ = 0;
  size_t supply_words_ = 0;
};

// A set of frontiers, numbered as they are added.
class FrontierSet {
 public:
  explicit FrontierSet(size_t words) : words_(words) {}

  size_t size() const { return keys_.size() / words_; }
  size_t bytes() const { return keys_.capacity() * sizeof(Word) + slots_.size() * sizeof(Index); }
  const Word* operator[](size_t number) const { return &keys_[number * words_]; }
  bool contains(const Word* frontier) const {
    return !slots_.empty() && slots_[slot_of(frontier)] != no_index;
  }
  Index add(const Word* frontier);

 private:
  size_t slot_of(const Word* frontier) const;

  size_t words_;
  std::vector<Word> keys_;
  std::vector<Index> slots_;
};

}  // namespace pagoda::tile
