#pragma once

#include <array>
#include <bit>

#include "prune/boards/board.hpp"

namespace pagoda::prune {

// A set of up to 64 * Size numbers.
template <size_t Size>
struct Bits {
  std::array<Word, Size> words = {};

  [[gnu::always_inline]] Bits with(const Bits& other, auto combine) const {
    Bits result;
    for (size_t i = 0; i < Size; ++i) result.words[i] = combine(words[i], other.words[i]);
    return result;
  }
  Bits operator&(const Bits& other) const { return with(other, std::bit_and<>()); }
  Bits operator|(const Bits& other) const { return with(other, std::bit_or<>()); }
  Bits operator^(const Bits& other) const { return with(other, std::bit_xor<>()); }
  Bits operator-(const Bits& other) const {
    return with(other, [](Word a, Word b) { return a & ~b; });
  }
  friend auto operator<=>(const Bits&, const Bits&) = default;

  explicit operator bool() const {
    Word any = 0;
    for (const Word word : words) any |= word;
    return any != 0;
  }
  [[gnu::always_inline]] int count() const {
    int total = 0;
    for (const Word word : words) total += std::popcount(word);
    return total;
  }
  [[gnu::always_inline]] size_t first() const {  // there must be one
    size_t i = 0;
    while (i + 1 < Size && words[i] == 0) ++i;
    return 64 * i + static_cast<size_t>(std::countr_zero(words[i]));
  }
  [[gnu::always_inline]] size_t take_first() {
    const size_t number = first();
    words[number / 64] &= words[number / 64] - 1;
    return number;
  }
  bool has(size_t number) const { return (words[number / 64] >> number % 64 & 1) != 0; }
  void add(size_t number) { words[number / 64] |= Word{1} << number % 64; }
};

__extension__ using Pair = unsigned __int128;

inline Pair joined(Word low, Word high, size_t low_bits) { return Pair{high} << low_bits | low; }

// Writes a key of the pair and one more bit, which must fit those words.
inline void write_pair(Pair pair, Word bit, size_t words, Word* key) {
  key[0] = static_cast<Word>(pair) << 1 | bit;
  if (words > 1) key[1] = static_cast<Word>(pair >> 63);
  if (words > 2) key[2] = static_cast<Word>(pair >> 127);
}

// The union of what each member of a set stands for, looked up a byte at a time.
template <size_t From, size_t To>
class Spread {
 public:
  Spread() = default;
  explicit Spread(const std::vector<Bits<To>>& of_each)
      : bytes_((of_each.size() + 7) / 8), unions_(256 * bytes_) {
    for (size_t entry = 0; entry < unions_.size(); ++entry) {
      if (entry % 256 == 0) continue;
      const size_t member = entry / 256 * 8 + static_cast<size_t>(std::countr_zero(entry));
      unions_[entry] =
          unions_[entry & (entry - 1)] | (member < of_each.size() ? of_each[member] : Bits<To>());
    }
  }

  [[gnu::always_inline]] Bits<To> operator()(const Bits<From>& set) const {
    Bits<To> result;
    for (size_t byte = 0; byte < bytes_; ++byte)
      result = result | unions_[256 * byte + (set.words[From == 1 ? 0 : byte / 8] >> 8 * (byte % 8) & 255)];
    return result;
  }

 private:
  size_t bytes_ = 0;
  std::vector<Bits<To>> unions_;
};

template <size_t Size>
Spread<Size, Size> permutation_of(const std::vector<size_t>& targets) {
  std::vector<Bits<Size>> of_each(targets.size());
  for (size_t i = 0; i < targets.size(); ++i) of_each[i].add(targets[i]);
  return Spread<Size, Size>(of_each);
}

}  // namespace pagoda::prune
