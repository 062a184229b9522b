#pragma once

#include "native/blocks/block_rules.hpp"
#include "native/engine/engine.hpp"

namespace pagoda::native {

// The inner loops of the block engine, in the widest vectors that the processor has.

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

// Layers are bitmaps, held as their blocks that are not empty. A move masks a block with its guard and
// permutes it, so it moves 512 states at once. One worker fills each region of the next layer.
class BlockEngine final : public Engine {
 public:
  BlockEngine(Context& context, BlockRules rules);

  Layer start() override;
  Layer advance(const Layer& layer, const BatchVisitor& marked) override;
  void scan(const Layer& layer, const StatesVisitor& visit) override;
  Layer thinned(const Layer& layer, size_t count, uint64_t seed) const override;
  Successors successors(const uint64_t* state) override;
  uint64_t time_for_a_state() const override { return 2 + rules_.moves.size() / 32; }
  std::vector<bool> moves_played() const override;
  size_t record_words() const override { return record_size; }
  std::string method() const override;
  std::unique_ptr<Labelling> solve(const std::vector<Layer>& layers) override;

  const BlockRules& rules() const { return rules_; }
  uint64_t state_at(const Record& record, size_t place) const { return record.first ^ offsets_[place]; }
  bool may_apply(const BlockMove& move, const Run& run) const;
  bool is_worth_sharing(const Layer& layer) const;
  static Records records_of(const Run& run) {
    return {reinterpret_cast<const Record*>(run.records), run.count};
  }

 private:
  // A run, and some moves that take it to one region.
  struct Transfer {
    uint64_t region = 0;
    uint32_t run = 0;
    uint32_t group = 0;
  };
  struct alignas(64) Worker {
    Pages found;  // a region
    std::array<uint8_t, region_blocks> touched;
    Appender fresh;
    uint64_t count;
    bool repeats;
    std::vector<bool> played;
  };

  Worker& ready(size_t worker);
  std::vector<Transfer> transfers_from(const Layer& layer) const;
  void finish_region(Worker& own, uint64_t region);
  Layer collect();

  Context& context_;
  BlockRules rules_;
  std::vector<std::vector<size_t>> groups_;  // moves that flip the same bits of the region's number
  uint64_t within_region_;                   // the bits in which the first states of its blocks can differ
  std::array<uint64_t, block_states> offsets_ = {};
  std::array<uint64_t, region_blocks> block_offsets_ = {};
  Pages seen_;
  std::vector<Worker> workers_;
  uint64_t layers_ = 0;
  uint64_t records_ = 0;
  uint64_t states_ = 0;
};

// `graded` says that every move leads to the next layer.
std::unique_ptr<Labelling> label_blocks(Context& context, const BlockEngine& engine,
                                        const std::vector<Layer>& layers, bool graded);

}  // namespace pagoda::native
