#pragma once

#include <string>

#include "native/code/packing.hpp"

namespace pagoda::native {

inline constexpr size_t most_exchangeable = 12;  // cells in all, so that no count of states can overflow
inline constexpr size_t most_image_words = 128;  // of all the images of one state

using CellMap = std::vector<size_t>;  // where each cell's value goes

CellMap identity_map(size_t size);
// Those that the arrays' shapes suggest: rotations and reflections, then the shifts and reflections of a
// ring.
std::vector<CellMap> board_maps(const Cells& cells);

// Rearrangements of the cells that are shown to map the starts, the windows, the rules and the probes each
// to themselves. States that one of them relates are then alike in all that a search can see.
struct SymmetryGroup {
  std::vector<CellMap> elements;                  // all of them, or else:
  std::vector<std::vector<size_t>> exchangeable;  // sets of cells that may be permuted at will
  std::vector<size_t> move_classes;               // equal for moves whose rules are mapped to one another's
};

std::optional<SymmetryGroup> find_symmetries(Program& program, const Packing& packing);

// Picks one state of each class.
class Symmetries {
 public:
  Symmetries(SymmetryGroup group, const Packing& packing);

  void canonicalise(uint64_t* states, size_t count) const;
  void shuffle(uint64_t* state, uint64_t seed) const;  // to some state of its class
  uint64_t class_size(const uint64_t* state) const;    // of a state that it picked
  const std::vector<size_t>& move_classes() const { return group_.move_classes; }
  size_t image_count() const { return std::max<size_t>(group_.elements.size(), 1); }
  std::string describe() const;

 private:
  void images(const uint64_t* state, uint64_t* out) const;
  template <size_t Count>
  void canonicalise_words(uint64_t* states, size_t count) const;
  void sort_cells(uint64_t* state) const;

  SymmetryGroup group_;
  const Packing& packing_;
  size_t words_;
  size_t bytes_ = 0;              // of a state that are in use
  std::vector<uint64_t> pieces_;  // for each byte and each value of it, its part of each image
};

}  // namespace pagoda::native
