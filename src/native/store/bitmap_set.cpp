#include "native/store/bitmap_set.hpp"

#include <array>
#include <bit>

namespace pagoda::native {
namespace {

constexpr size_t numbered_at_once = 512;
constexpr size_t bit_fetch_distance = 16;
constexpr size_t bytes_in_cache = size_t{512} << 10;
constexpr uint64_t thinnest_direct = 16;

}  // namespace

BitmapSet::BitmapSet(Budget& budget, Index index, size_t words, bool prefetch)
    : budget_(budget),
      index_(std::move(index)),
      words_(words),
      prefetch_(prefetch && index_.size() / 8 > bytes_in_cache),
      bits_(budget, (index_.size() / 64 + 1) * sizeof(uint64_t)) {}

template <bool Alone, size_t Words>
size_t BitmapSet::add(const uint64_t* states, const uint64_t* numbers, size_t count, uint64_t* fresh) {
  const size_t words = Words != 0 ? Words : words_;
  auto* const bits = bits_.as<uint64_t>();
  const size_t fetched = prefetch_ ? count : 0;
  for (size_t i = 0; i < std::min(fetched, bit_fetch_distance); ++i)
    __builtin_prefetch(bits + numbers[i] / 64);
  size_t added = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i + bit_fetch_distance < fetched) __builtin_prefetch(bits + numbers[i + bit_fetch_distance] / 64);
    uint64_t& word = bits[numbers[i] / 64];
    const uint64_t bit = uint64_t{1} << numbers[i] % 64;
    bool is_new = false;
    if constexpr (Alone) {
      is_new = (word & bit) == 0;
      word |= bit;
    } else {
      const std::atomic_ref<uint64_t> shared(word);
      is_new = (shared.load(std::memory_order_relaxed) & bit) == 0 &&
               (shared.fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
    }
    for (size_t k = 0; k < words; ++k) fresh[added * words + k] = states[i * words + k];
    added += is_new ? 1 : 0;
  }
  return added;
}

void BitmapSet::insert(size_t /*worker*/, bool alone, const uint64_t* states, size_t count, Appender& fresh) {
  const auto add_some = words_ == 1 ? (alone ? &BitmapSet::add<true, 1> : &BitmapSet::add<false, 1>)
                                    : (alone ? &BitmapSet::add<true, 0> : &BitmapSet::add<false, 0>);
  std::array<uint64_t, numbered_at_once> numbers;
  for (size_t done = 0; done < count; done += numbered_at_once) {
    const size_t some = std::min(numbered_at_once, count - done);
    if (!index_.compute(states + done * words_, some, numbers.data())) throw RankingFailed();
    fresh.commit((this->*add_some)(states + done * words_, numbers.data(), some, fresh.reserve(some)));
  }
}

uint64_t BitmapSet::number_states() {
  const size_t length = bits_.bytes() / sizeof(uint64_t);
  Pages before(budget_, bits_.bytes());
  uint64_t count = 0;
  for (size_t word = 0; word < length; ++word) {
    before.as<uint64_t>()[word] = count;
    count += static_cast<uint64_t>(std::popcount(bits_.as<uint64_t>()[word]));
  }
  if (index_.size() / thinnest_direct <= count) return index_.size();
  before_ = std::move(before);
  return count;
}

void BitmapSet::locate(const uint64_t* states, size_t count, uint64_t* places) const {
  index_.compute(states, count, places);
  for (size_t i = 0; i < count && !places_are_numbers(); ++i) {
    const uint64_t below = bits_.as<uint64_t>()[places[i] / 64] & ((uint64_t{1} << places[i] % 64) - 1);
    places[i] = before_.as<uint64_t>()[places[i] / 64] + static_cast<uint64_t>(std::popcount(below));
  }
}

}  // namespace pagoda::native
