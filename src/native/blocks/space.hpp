#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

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

}  // namespace pagoda::native
