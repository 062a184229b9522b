#pragma once

#include <bit>

#include "native/store/memory.hpp"
#include "prune/boards/board.hpp"

namespace pagoda::prune {

// Bounds on the scores of positions, under whole keys. Where a bucket is full, the entry that took the least
// effort gives way, so the table may forget but never errs.
class Table {
 public:
  static constexpr size_t bucket_size = 4;

  Table(const Board::Shape& shape, size_t buckets, native::Budget& budget);

  size_t buckets() const { return buckets_; }
  size_t bytes() const { return pages_.bytes(); }

  Word hash(const Word* key) const {
    Word mixed = (key[words_ - 1] & key_mask_) * 0x9e3779b97f4a7c15;
    for (size_t i = 0; i + 1 < words_; ++i) mixed = (std::rotl(mixed, 29) ^ key[i]) * 0xd6e8feb86659fd93;
    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
  }
  void prefetch(Word hash) const { __builtin_prefetch(bucket(hash)); }

  // Narrows `bounds` by what is known of the key.
  void look_up(const Word* key, Word hash, Bounds& bounds) const {
    const Word last = words_ == 1   ? find<1>(key, hash)
                      : words_ == 2 ? find<2>(key, hash)
                                    : find<0>(key, hash);
    if (last >> (64 - Board::effort_bits) == 0) return;
    const Word data = last >> data_shift_;
    bounds.low = std::max(bounds.low, decoded(data & top_code_));
    bounds.high = std::min(bounds.high, decoded(data >> score_bits_ & top_code_));
  }

  // `effort` counts the positions that were searched for it.
  void store(const Word* key, Word hash, Bounds bounds, uint64_t effort) {
    put(key, hash, low_code(bounds.low), high_code(bounds.high),
        std::min<Word>(std::bit_width(effort), (Word{1} << Board::effort_bits) - 1));
  }

  // Moves one of `parts` shares of another table's entries here. Different shares touch different buckets of
  // both tables, if `parts` divides both their sizes.
  void absorb(Table& other, size_t part = 0, size_t parts = 1);

 private:
  Word* bucket(Word hash) const {
    __extension__ using Double = unsigned __int128;
    return pages_.as<Word>() + static_cast<size_t>(Double{hash} * buckets_ >> 64) * bucket_size * words_;
  }
  Word effort_of(const Word* entry) const { return entry[words_ - 1] >> (64 - Board::effort_bits); }
  bool holds(const Word* entry, const Word* key) const {
    if (((entry[words_ - 1] ^ key[words_ - 1]) & key_mask_) != 0) return false;
    for (size_t i = 0; i + 1 < words_; ++i) {
      if (entry[i] != key[i]) return false;
    }
    return effort_of(entry) != 0;
  }

  // The last word of the key's entry, or else one with no effort. It has no branch to mispredict.
  template <size_t Size>
  Word find(const Word* key, Word hash) const {
    const size_t words = Size == 0 ? words_ : Size;
    const Word* entry = bucket(hash);
    Word found = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < bucket_size; ++i, entry += words) {
      Word differs = (entry[words - 1] ^ key[words - 1]) & key_mask_;
      for (size_t k = 0; k + 1 < words; ++k) differs |= entry[k] ^ key[k];
      found = std::max(found, differs == 0 ? entry[words - 1] : 0);
    }
    return found;
  }

  // The least and the greatest code are the infinities. A bound that has no code is weakened.
  Score decoded(Word code) const {
    return code == 0 ? -infinite : code == top_code_ ? infinite : static_cast<Score>(code) - zero_code_;
  }
  Word low_code(Score low) const {
    if (low == infinite) return top_code_;
    return static_cast<Word>(std::clamp<Score>(low + zero_code_, 0, static_cast<Score>(top_code_) - 1));
  }
  Word high_code(Score high) const {
    if (high == -infinite) return 0;
    return static_cast<Word>(std::clamp<Score>(high + zero_code_, 1, static_cast<Score>(top_code_)));
  }

  void put(const Word* key, Word hash, Word low, Word high, Word effort) {
    Word* entry = bucket(hash);
    Word* place = entry;
    for (size_t i = 0; i < bucket_size; ++i, entry += words_) {
      if (holds(entry, key)) {
        const Word data = entry[words_ - 1] >> data_shift_;
        low = std::max(low, data & top_code_);
        high = std::min(high, data >> score_bits_ & top_code_);
        effort = std::max(effort, effort_of(entry));
        place = entry;
        break;
      }
      if (effort_of(entry) < effort_of(place)) place = entry;
    }
    for (size_t i = 0; i + 1 < words_; ++i) place[i] = key[i];
    place[words_ - 1] = (key[words_ - 1] & key_mask_) |
                        (low | high << score_bits_ | effort << 2 * score_bits_) << data_shift_;
  }

  size_t words_;
  size_t score_bits_;
  size_t data_shift_;
  Word key_mask_;  // of the last word
  Word top_code_;
  Score zero_code_;
  size_t buckets_;
  native::Pages pages_;
};

}  // namespace pagoda::prune
