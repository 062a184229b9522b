#include "native/store/bitmap_set.hpp"

#include <bit>

#include "native/store/processor.hpp"

namespace pagoda::native {
namespace {

constexpr size_t numbered_at_once = 512;
constexpr size_t bit_fetch_distance = 16;
constexpr size_t bytes_in_cache = size_t{512} << 10;
constexpr uint64_t thinnest_direct = 16;

struct Insertion {
  uint64_t* bits;
  const uint64_t* states;
  const uint64_t* numbers;  // with `bit_fetch_distance` more after them
  size_t count;
  size_t words;
  bool prefetch;
  uint64_t* fresh;
};

// Returns how many states were new. `Words` is their size, or 0 for any.
template <bool Alone, size_t Words>
[[gnu::always_inline]] inline size_t set_bits(Insertion job) {
  const size_t words = Words != 0 ? Words : job.words;
  for (size_t i = 0; job.prefetch && i < bit_fetch_distance; ++i)
    __builtin_prefetch(job.bits + job.numbers[i] / 64);
  size_t added = 0;
  for (size_t i = 0; i < job.count; ++i) {
    if (job.prefetch) __builtin_prefetch(job.bits + job.numbers[i + bit_fetch_distance] / 64);
    const uint64_t number = job.numbers[i];
    const uint64_t bit = uint64_t{1} << number % 64;
    uint64_t old = 0;
    if constexpr (Alone) {
      old = job.bits[number / 64];
      job.bits[number / 64] = old | bit;
    } else {
      const std::atomic_ref<uint64_t> shared(job.bits[number / 64]);
      old = shared.load(std::memory_order_relaxed);
      if ((old & bit) == 0) old = shared.fetch_or(bit, std::memory_order_relaxed) & bit;
    }
    if (Words == 0 && (old & bit) != 0) continue;
    for (size_t k = 0; k < words; ++k) job.fresh[added * words + k] = job.states[i * words + k];
    added += ~old >> number % 64 & 1;
  }
  return added;
}

}  // namespace

BitmapSet::BitmapSet(Budget& budget, Index index, size_t words, bool prefetch)
    : budget_(budget),
      index_(std::move(index)),
      words_(words),
      prefetch_(prefetch && index_.size() / 8 > bytes_in_cache),
      bits_(budget, (index_.size() / 64 + 1) * sizeof(uint64_t)) {}

void BitmapSet::insert(size_t /*worker*/, bool alone, const uint64_t* states, size_t count, Appender& fresh) {
  std::array<uint64_t, numbered_at_once + bit_fetch_distance> numbers;
  for (size_t done = 0; done < count; done += numbered_at_once) {
    const size_t some = std::min(numbered_at_once, count - done);
    if (!index_.compute(states + done * words_, some, numbers.data())) throw RankingFailed();
    std::fill_n(numbers.data() + some, bit_fetch_distance, 0);
    const Insertion insertion = {
        bits_.as<uint64_t>(), states + done * words_, numbers.data(), some, words_, prefetch_,
        fresh.reserve(some)};
    if (words_ == 1) {
      fresh.commit(alone ? at_full_speed<set_bits<true, 1>>(insertion)
                         : at_full_speed<set_bits<false, 1>>(insertion));
    } else {
      fresh.commit(alone ? at_full_speed<set_bits<true, 0>>(insertion)
                         : at_full_speed<set_bits<false, 0>>(insertion));
    }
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
