#include "tile/frontier.hpp"

#include <algorithm>
#include <bit>

namespace pagoda::tile {
namespace {

constexpr size_t word_bits = 64;
constexpr size_t counter_bits = 8;

}  // namespace

Frontiers::Frontiers(const Cover& cover) : cover_(cover) {
  Lists firsts;
  for (Index placement = 0; placement < cover.placements.size(); ++placement) {
    const auto cells = cover.placements[placement];
    firsts.add(cells.first(1));
    reach_ = std::max<size_t>(reach_, cells.back() - cells.front() + 1);
  }
  starting_ = firsts.inverted(cover.cells.size());
  // One bit to spare, so that there is always a bare cell within the mask.
  mask_words_ = reach_ / word_bits + 1;
  supply_words_ = (cover.supply.size() * counter_bits + word_bits - 1) / word_bits;
}

Index Frontiers::advance(const Word* frontier, Index placement, Word* next) const {
  const auto cells = cover_.placements[placement];
  for (const Index cell : cells) {
    const size_t bit = cell - cells[0];
    if ((frontier[bit / word_bits] >> (bit % word_bits)) % 2 == 1) return no_index;
  }
  std::copy_n(frontier, words(), next);
  if (supply_words_ > 0) {
    const size_t bit = cover_.piece[placement] * counter_bits;
    Word& counters = next[mask_words_ + bit / word_bits];
    if (static_cast<uint8_t>(counters >> (bit % word_bits)) == cover_.supply[cover_.piece[placement]]) {
      return no_index;
    }
    counters += Word{1} << (bit % word_bits);
  }
  for (const Index cell : cells)
    next[(cell - cells[0]) / word_bits] |= Word{1} << ((cell - cells[0]) % word_bits);

  size_t full_words = 0;
  while (next[full_words] == ~Word{0}) ++full_words;
  const auto bits = static_cast<size_t>(std::countr_one(next[full_words]));
  const auto word_at = [&](size_t i) { return i < mask_words_ ? next[i] : 0; };
  for (size_t i = 0; i < mask_words_; ++i) {
    const Word carried = bits == 0 ? 0 : word_at(i + full_words + 1) << (word_bits - bits);
    next[i] = word_at(i + full_words) >> bits | carried;
  }
  return cells[0] + static_cast<Index>(full_words * word_bits + bits);
}

size_t FrontierSet::slot_of(const Word* frontier) const {
  constexpr Word odd_multiplier = 0x9E3779B97F4A7C15;
  Word hash = 0;
  for (size_t i = 0; i < words_; ++i) hash = (std::rotl(hash, 29) ^ frontier[i]) * odd_multiplier;
  size_t slot = hash >> (std::countl_zero(slots_.size()) + 1);
  while (slots_[slot] != no_index && !std::equal(frontier, frontier + words_, (*this)[slots_[slot]])) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

Index FrontierSet::add(const Word* frontier) {
  if (2 * (size() + 1) > slots_.size()) {
    slots_.assign(std::max<size_t>(4, 2 * slots_.size()), no_index);
    for (Index number = 0; number < size(); ++number) slots_[slot_of((*this)[number])] = number;
  }
  Index& slot = slots_[slot_of(frontier)];
  if (slot == no_index) {
    slot = static_cast<Index>(size());
    keys_.insert(keys_.end(), frontier, frontier + words_);
  }
  return slot;
}

}  // namespace pagoda::tile
