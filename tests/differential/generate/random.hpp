#pragma once

#include <cstddef>
#include <cstdint>

namespace pagoda::differential {

// SplitMix64: the same numbers for a seed on every platform, and cheap to seed.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  size_t below(size_t bound) { return next() % bound; }
  bool one_in(size_t count) { return count > 0 && below(count) == 0; }

  template <typename List>
  const auto& among(const List& list) {
    return list[below(list.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace pagoda::differential
