#include "native/blocks/block_engine.hpp"
#include "native/store/processor.hpp"

namespace pagoda::native {
namespace {

struct Bits {
  Words low;
  Words high;

  [[gnu::always_inline]] void load(const Block& block) {
    low = *reinterpret_cast<const Words*>(block.data());
    high = *reinterpret_cast<const Words*>(block.data() + 4);
  }
  [[gnu::always_inline]] void keep(const Bits& other) {
    low &= other.low;
    high &= other.high;
  }
  [[gnu::always_inline]] void keep(const Block& block) {
    Bits other;
    other.load(block);
    keep(other);
  }
  [[gnu::always_inline]] void add_to(Block& block) const {
    *reinterpret_cast<Words*>(block.data()) |= low;
    *reinterpret_cast<Words*>(block.data() + 4) |= high;
  }
  [[gnu::always_inline]] bool any() const {
    Words all = low | high;
    all |= __builtin_shufflevector(all, all, 2, 3, 0, 1);
    return (all[0] | all[1]) != 0;
  }

  template <int Step>
  [[gnu::always_inline]] void swap_within_words(uint64_t flipped, uint64_t lower) {
    if ((flipped & Step) == 0) return;
    low = (low & lower) << Step | (low >> Step & lower);
    high = (high & lower) << Step | (high >> Step & lower);
  }

  // Moves each bit to its place with the bits of `flipped` flipped.
  [[gnu::always_inline]] void permute(uint64_t flipped) {
    if (flipped % block_states == 0) return;
    swap_within_words<1>(flipped, 0x5555555555555555);
    swap_within_words<2>(flipped, 0x3333333333333333);
    swap_within_words<4>(flipped, 0x0f0f0f0f0f0f0f0f);
    swap_within_words<8>(flipped, 0x00ff00ff00ff00ff);
    swap_within_words<16>(flipped, 0x0000ffff0000ffff);
    swap_within_words<32>(flipped, 0x00000000ffffffff);
    if ((flipped & 64) != 0) {
      low = __builtin_shufflevector(low, low, 1, 0, 3, 2);
      high = __builtin_shufflevector(high, high, 1, 0, 3, 2);
    }
    if ((flipped & 128) != 0) {
      low = __builtin_shufflevector(low, low, 2, 3, 0, 1);
      high = __builtin_shufflevector(high, high, 2, 3, 0, 1);
    }
    if ((flipped & 256) != 0) {
      const Words old = low;
      low = high;
      high = old;
    }
  }
};

using Chosen = std::array<const Record*, region_blocks + 1>;

// The records in whose blocks the move may be legal. It sorts them out with no branch to mispredict.
[[gnu::always_inline]] inline size_t choose_records(const BlockMove& move, Records records, Chosen& chosen) {
  size_t count = 0;
  const uint64_t care = move.care;
  const uint64_t want = move.want;
  for (const Record* record = records.begin; record != records.begin + records.count; ++record) {
    chosen[count] = record;
    count += (record->first & care) == want ? 1 : 0;
  }
  for (const Clause& clause : move.clauses) {
    const size_t before = count;
    count = 0;
    for (size_t i = 0; i < before; ++i) {
      const Record* record = chosen[count] = chosen[i];
      count += clause.masks[clause.picker.pick(record->first)] != BlockRules::no_states ? 1 : 0;
    }
  }
  return count;
}

[[gnu::always_inline]] inline void find_legal(const Block* masks, const BlockMove& move, const Record& record,
                                              Bits& legal) {
  legal.load(record.states);
  legal.keep(masks[move.mask]);
  for (const Clause& clause : move.clauses) legal.keep(masks[clause.masks[clause.picker.pick(record.first)]]);
}

[[gnu::always_inline]] inline bool push(const BlockRules& rules, const BlockMove& move, Records records,
                                        Block* targets, uint8_t* touched) {
  Chosen chosen;
  const size_t count = choose_records(move, records, chosen);
  const Block* const masks = rules.masks.data();
  const uint64_t flipped = move.flipped;
  Bits played = {};
  for (size_t i = 0; i < count; ++i) {
    Bits legal;
    find_legal(masks, move, *chosen[i], legal);
    played.low |= legal.low | legal.high;
    legal.permute(flipped);
    const size_t target = (chosen[i]->block ^ flipped >> block_shift) % region_blocks;
    legal.add_to(targets[target]);
    touched[target] = 1;
  }
  return played.any();
}

[[gnu::always_inline]] inline unsigned take(Block& found, Block& seen, Block& fresh, bool& repeats) {
  Bits bits;
  bits.load(found);
  if (!bits.any()) return 0;
  Bits old = bits;
  old.keep(seen);
  repeats |= old.any();
  bits.add_to(seen);
  *reinterpret_cast<Words*>(fresh.data()) = bits.low ^ old.low;
  *reinterpret_cast<Words*>(fresh.data() + 4) = bits.high ^ old.high;
  found = {};
  int count = 0;
#pragma GCC unroll 8
  for (const uint64_t word : fresh) count += __builtin_popcountll(word);
  return static_cast<unsigned>(count);
}

[[gnu::always_inline]] inline void pull(const BlockRules& rules, const BlockMove& move, Records records,
                                        const Block* lost, const Block* won, Prospects* prospects) {
  Chosen chosen;
  const size_t count = choose_records(move, records, chosen);
  const uint64_t flipped = move.flipped;
  for (size_t i = 0; i < count; ++i) __builtin_prefetch(lost + (chosen[i]->block ^ flipped >> block_shift));
  for (size_t i = 0; i < count; ++i) {
    Prospects& own = prospects[chosen[i] - records.begin];
    const uint64_t target = chosen[i]->block ^ flipped >> block_shift;
    Bits legal;
    find_legal(rules.masks.data(), move, *chosen[i], legal);
    legal.add_to(own.can_move);
    Bits next;
    next.load(lost[target]);
    next.permute(flipped);
    next.keep(legal);
    next.add_to(own.to_lost);
    if (!won) continue;
    next.load(won[target]);
    next.permute(flipped);
    legal.keep(Bits{~next.low, ~next.high});
    legal.add_to(own.not_to_won);
  }
}

}  // namespace

bool push_states(const BlockRules& rules, const BlockMove& move, Records records, Block* targets,
                 uint8_t* touched) {
  return at_full_speed<push>(rules, move, records, targets, touched);
}

unsigned take_new_states(Block& found, Block& seen, Block& fresh, bool& repeats) {
  return at_full_speed<take>(found, seen, fresh, repeats);
}

void pull_labels(const BlockRules& rules, const BlockMove& move, Records records, const Block* lost,
                 const Block* won, Prospects* prospects) {
  at_full_speed<pull>(rules, move, records, lost, won, prospects);
}

}  // namespace pagoda::native
