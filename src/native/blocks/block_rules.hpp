#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "native/code/packing.hpp"

namespace pagoda::native {

// States of one word are numbered, and a set of them is a bitmap. A block is 512 bits of it, and a region
// is 512 blocks.
inline constexpr unsigned block_shift = 9;
inline constexpr unsigned region_shift = 9;
inline constexpr size_t block_states = size_t{1} << block_shift;
inline constexpr size_t region_blocks = size_t{1} << region_shift;

using Block = std::array<uint64_t, block_states / 64>;

// The states that flipping some given sets of bits can reach from one state. Some of their bits fix the
// others, as the parity invariants say, and those bits are a state's number. So flipping one of those sets
// flips fixed bits of the number.
class Space {
 public:
  explicit Space(uint64_t state) : origin_(state) {}
  void allow(uint64_t flipped);

  unsigned bits() const { return static_cast<unsigned>(basis_.size()); }
  uint64_t blocks() const { return uint64_t{1} << (bits() > block_shift ? bits() - block_shift : 0); }

  uint64_t number(uint64_t state) const;   // also for a set of flipped bits
  uint64_t change(uint64_t number) const;  // what the number's bits flip in the state numbered 0
  uint64_t state(uint64_t number) const { return origin_ ^ change(number); }
  // The bits of a state that the number's bits from `first` to before `last` can flip.
  uint64_t reach(unsigned first, unsigned last) const;

 private:
  uint64_t origin_;
  std::vector<uint64_t> basis_;  // ascending by lowest bit, which no other, nor the origin, has
};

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
