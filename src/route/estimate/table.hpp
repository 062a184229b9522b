#pragma once

#include "route/estimate/abstraction.hpp"
#include "route/lease.hpp"

namespace pagoda::route {

inline constexpr Cost dead_end = 0xffff;  // an estimate of this or more says that no play leads to the goal
inline constexpr Cost farthest_in_a_table = 1000;

// The distances to the goal in an abstraction, found backwards from it. It may stop short, and then gives a
// lower bound for the states beyond. With every piece in the pattern, it is one half of a search from both
// ends.
class Table {
 public:
  // Null if the goal cannot be listed, or the moves cannot be reversed. `payers` is as for `charges`.
  static std::unique_ptr<Table> of(Abstraction abstraction, const std::vector<uint32_t>* payers,
                                   size_t most_states, native::Budget& budget);
  Table(Abstraction abstraction, size_t most_states, native::Budget& budget);

  static constexpr size_t bytes_for_a_state = 36;  // at most, while it is built

  const Abstraction& abstraction() const { return abstraction_; }
  const Charges& charges() const { return charges_; }
  size_t states() const { return states_; }
  size_t bytes() const { return memory_.bytes(); }
  Cost beyond() const { return beyond_; }
  const uint16_t* by_key() const { return slots_ == 0 ? memory_.as<uint16_t>() : nullptr; }
  // What is stored is the distance plus 1, or 0.
  static Cost distance(uint16_t stored, Cost beyond) {
    return std::min<Cost>(static_cast<uint16_t>(stored - 1), beyond);
  }
  Cost at(uint64_t key) const { return distance(slots_ == 0 ? by_key()[key] : find(key).stored, beyond_); }

 private:
  struct Entry {
    std::array<uint32_t, 2> key;
    uint16_t stored;
  };

  size_t home(uint64_t key) const {
    return static_cast<size_t>(((key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32) * slots_ >> 32);
  }
  Entry& find(uint64_t key) const {
    for (size_t slot = home(key);; slot = slot + 1 == slots_ ? 0 : slot + 1) {
      Entry& entry = memory_.as<Entry>()[slot];
      if (entry.stored == 0 || std::bit_cast<uint64_t>(entry.key) == key) return entry;
    }
  }
  bool lower(uint64_t key, Cost distance);
  void fill(const std::vector<uint64_t>& goals, const std::vector<Operator>& backs, native::Budget& budget);

  Abstraction abstraction_;
  Charges charges_;
  size_t most_states_;
  size_t slots_ = 0;  // of the hash table; 0 where a key is an index
  native::Pages memory_;
  size_t states_ = 0;
  Cost beyond_ = dead_end;
};

}  // namespace pagoda::route
