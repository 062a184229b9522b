#pragma once

#include "native/blocks/space.hpp"
#include "native/code/packing.hpp"

namespace pagoda::native {

// Picks some bits out of a word, and closes the gaps between them.
class BitPicker {
 public:
  explicit BitPicker(uint64_t mask);
  uint64_t mask() const { return mask_; }
  size_t keys() const { return keys_; }
  size_t pick(uint64_t word) const {
    size_t key = 0;
    for (const auto& [shift, bits] : runs_) key |= word >> shift & bits;
    return key;
  }
  uint64_t spread(size_t key) const;

 private:
  uint64_t mask_;
  size_t keys_ = 1;
  std::vector<std::pair<unsigned, uint64_t>> runs_;
};

// Part of a guard. Some bits of a block's first state say for which of the block's states it holds.
struct Clause {
  BitPicker picker;
  std::vector<uint32_t> masks;  // into BlockRules::masks, for each key
};

// A move that flips fixed bits of a state's number, wherever its guard holds.
struct BlockMove {
  size_t move = 0;
  uint64_t flipped = 0;
  // The guard holds only in blocks whose first state has these bits as in `want`, there only within `mask`,
  // and there where all the clauses do.
  uint64_t care = 0;
  uint64_t want = 0;
  uint32_t mask = 0;
  std::vector<Clause> clauses;
};

struct BlockRules {
  static constexpr uint32_t no_states = 0;
  static constexpr uint32_t all_states = 1;

  Space space;
  std::vector<Block> masks;
  std::vector<BlockMove> moves;
};

// None unless a state is one word, no move can fault or leave the windows, each test and store depends on a
// few bits, and the bitmap would fit.
std::optional<BlockRules> block_rules(Program& program, const Packing& packing, size_t most_bytes);

}  // namespace pagoda::native
