#pragma once

#include "native/blocks/block_rules.hpp"

// The inner loops of the block engine, in the widest vectors that the processor has.
namespace pagoda::native {

// The states of a layer that lie in one block. A run of these lies in one region, ascending.
struct Record {
  uint64_t first;  // the block's first state
  uint64_t block;
  Block states;
};
inline constexpr size_t record_size = sizeof(Record) / sizeof(uint64_t);

struct Records {
  const Record* begin = nullptr;
  size_t count = 0;
};

// Adds where the move leads to `targets`, the blocks of the region that it leads to, and sets `touched` for
// each block that it may have changed. Returns whether the move is legal in some state.
bool push_states(const BlockRules& rules, const BlockMove& move, Records records, Block* targets,
                 uint8_t* touched);

// Takes the states of `found` that are not in `seen` into `fresh`, adds them to `seen`, and clears `found`.
// Returns how many there are, and sets `repeats` if there were others.
unsigned take_new_states(Block& found, Block& seen, Block& fresh, bool& repeats);

// What the moves from a record's states lead to.
struct Prospects {
  Block can_move;
  Block to_lost;
  Block not_to_won;
};
// Adds one move's part to each record's. `won` may be null.
void pull_labels(const BlockRules& rules, const BlockMove& move, Records records, const Block* lost,
                 const Block* won, Prospects* prospects);

}  // namespace pagoda::native
