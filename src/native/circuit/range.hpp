#pragma once

#include <algorithm>
#include <cstdint>

namespace pagoda::native {

__extension__ using Wide = __int128;

// Values stay strictly between -saturation and saturation, so the difference of two always fits a machine
// integer. An operation that would leave that range stops at its end, and is reported.
inline constexpr int64_t saturation = int64_t{1} << 61;

inline int64_t saturate(Wide value) {
  return static_cast<int64_t>(std::clamp<Wide>(value, -saturation, saturation));
}

// The integers from low to high; none if high < low.
struct Range {
  int64_t low = 0;
  int64_t high = -1;

  static Range of(int64_t value) { return {value, value}; }
  static Range any() { return {1 - saturation, saturation - 1}; }

  bool empty() const { return high < low; }
  bool single() const { return low == high; }
  uint64_t size() const { return empty() ? 0 : static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1; }
  int64_t magnitude() const { return std::max(-low, high); }
  bool contains(int64_t value) const { return low <= value && value <= high; }
  bool contains(Range other) const { return other.empty() || (low <= other.low && other.high <= high); }
  Range meet(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  Range join(Range other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  friend auto operator<=>(const Range&, const Range&) = default;
};

// For sizes and costs, which only need to be right while they are small.
inline uint64_t capped_product(uint64_t a, uint64_t b) {
  return static_cast<uint64_t>(saturate(Wide{saturate(a)} * saturate(b)));
}
inline uint64_t capped_sum(uint64_t a, uint64_t b) { return static_cast<uint64_t>(saturate(Wide{a} + b)); }

}  // namespace pagoda::native
