#include "tile/frontier.hpp"

#include <algorithm>
#include <bit>

#include "support/lists.hpp"

namespace pagoda::tile {
namespace {

constexpr Work kProbe = 0.03;

}  // namespace

// Twice as long as the cells, so that the last frontier can be copied like any other.
PartTiling::PartTiling(const Cover& cover)
    : cover_(cover),
      covered_(2 * (cover.cell_count() / word_bits + 1)),
      used_((cover.layout().supply.size() + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word)) {}

bool PartTiling::has_room_for(Placement placement) const {
  for (const Index cell : cover_.cells(placement)) {
    if (!is_bare(cell)) return false;
  }
  return !is_used_up(cover_.way_of(placement).piece);
}

void PartTiling::flip(Placement placement, int count) {
  for (const Index cell : cover_.cells(placement))
    covered_[cell / word_bits] ^= Word{1} << (cell % word_bits);
  const Index piece = cover_.way_of(placement).piece;
  if (!used_.empty()) used_[piece] = static_cast<uint8_t>(used_[piece] + count);
}

Index PartTiling::first_bare(Index from) const {
  size_t word = from / word_bits;
  while (covered_[word] == ~Word{0}) ++word;
  return static_cast<Index>(word * word_bits) + static_cast<Index>(std::countr_one(covered_[word]));
}

void PartTiling::save(Index bare, std::span<Word> frontier) const {
  frontier[0] = bare;
  std::copy_n(&covered_[bare / word_bits], frontier.size() - 1 - used_words(), &frontier[1]);
  std::copy(used_.begin(), used_.end(), reinterpret_cast<uint8_t*>(frontier.last(used_words()).data()));
}

void PartTiling::restore(std::span<const Word> frontier) {
  std::copy_n(&frontier[1], frontier.size() - 1 - used_words(), &covered_[frontier[0] / word_bits]);
  std::copy_n(reinterpret_cast<const uint8_t*>(frontier.last(used_words()).data()), used_.size(),
              used_.begin());
}

bool is_tiling(const Cover& cover, const Placements& placements) {
  PartTiling laid(cover);
  for (const Placement placement : placements) {
    if (!laid.has_room_for(placement)) return false;
    laid.lay(placement);
  }
  return laid.first_bare(0) == cover.cell_count();
}

size_t reach_of(const Cover& cover) {
  Index reach = 1;
  cover.for_each_placement([&](Index first, Placement placement) {
    for (const Index cell : cover.cells(placement)) reach = std::max(reach, cell - first + 1);
  });
  return reach;
}

size_t FrontierSet::slot_of(std::span<const Word> frontier) const {
  constexpr Word odd_multiplier = 0x9E3779B97F4A7C15;
  spend(kProbe + kLookUp * static_cast<Work>(words_));
  Word hash = 0;
  for (const Word word : frontier) hash = (std::rotl(hash, 29) ^ word) * odd_multiplier;
  size_t slot = hash >> (std::countl_zero(slots_.size()) + 1);
  while (slots_[slot] != no_index &&
         !std::equal(frontier.begin(), frontier.end(), (*this)[slots_[slot]].begin())) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

Index FrontierSet::add(std::span<const Word> frontier) {
  if (2 * (size_ + 1) > slots_.size()) {
    slots_.assign(2 * slots_.size(), no_index);
    for (Index number = 0; number < size_; ++number) slots_[slot_of((*this)[number])] = number;
  }
  Index& slot = slots_[slot_of(frontier)];
  if (slot == no_index) {
    if (size_ % block_size == 0) blocks_.emplace_back();
    blocks_.back().insert(blocks_.back().end(), frontier.begin(), frontier.end());
    slot = static_cast<Index>(size_++);
  }
  return slot;
}

}  // namespace pagoda::tile
