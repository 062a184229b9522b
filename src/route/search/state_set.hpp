#pragma once

#include "route/lease.hpp"
#include "route/lowered.hpp"

namespace pagoda::route {

// Packed states, numbered in the order in which they came. Each has a parent and a cost.
// Throws OutOfMemory rather than pass the budget, which is also charged for lists that hold each state once.
class StateSet {
 public:
  static constexpr uint32_t no_parent = UINT32_MAX;
  struct Link {
    uint32_t parent;
    uint32_t cost;
  };

  StateSet(size_t words, native::Budget& budget);

  std::pair<uint32_t, bool> insert(const uint64_t* state, Link link);  // its number, and whether it is new
  void prefetch(const uint64_t* state) const;
  const uint64_t* operator[](uint32_t number) const { return record(number) + 1; }
  Link link(uint32_t number) const { return std::bit_cast<Link>(*record(number)); }
  void relink(uint32_t number, Link link) { *record(number) = std::bit_cast<uint64_t>(link); }
  std::vector<Packed> path_to(uint32_t number) const;
  Work work() const;  // for one insertion

 private:
  static constexpr unsigned block_bits = 12;

  uint64_t* record(uint32_t number) const {
    return blocks_[number >> block_bits].as<uint64_t>() + (number & ((1U << block_bits) - 1)) * (words_ + 1);
  }
  uint64_t tag_of(const uint64_t* state) const;
  void grow();

  size_t words_;
  native::Budget& budget_;
  Lease lists_;
  std::vector<native::Pages> blocks_;
  uint32_t size_ = 0;
  unsigned index_bits_ = 10;
  native::Pages index_;  // a slot has the high half of a hash, and then a number plus 1
};

}  // namespace pagoda::route
