// Solves a game a block at a time: the won and the lost positions are two bitmaps, which grow until nothing
// more follows. What is in neither is drawn.
#include <bit>

#include "native/blocks/block_engine.hpp"

namespace pagoda::native {
namespace {

class BlockLabelling final : public Labelling {
 public:
  BlockLabelling(Context& context, const BlockEngine& engine, const std::vector<Layer>& layers, bool graded)
      : context_(context),
        engine_(engine),
        rules_(engine.rules()),
        outcome_(context.program.circuit.known(context.program.ending.outcome)),
        two_valued_(graded && outcome_ && outcome_ != static_cast<int64_t>(model::Outcome::draw)),
        lost_(context.budget, bitmap_bytes()),
        won_(context.budget, two_valued_ ? 0 : bitmap_bytes()),
        prospects_(context.workers.count()) {
    if (!outcome_) context.kernel();
    uint64_t most_records = 0;
    for (const Layer& layer : layers) {
      states_ += layer.count;
      most_records = std::max(most_records, record_count(layer.states));
    }
    verdicts_ = Pages(context.budget, most_records * (two_valued_ ? 1 : 2) * sizeof(Block));
    uint64_t before = 0;
    do {
      before = won_count_ + lost_count_;
      for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) label(*layer);
    } while (!graded && won_count_ + lost_count_ != before && won_count_ + lost_count_ != states_);
  }

  Worth worth(const uint64_t* state) const override {
    const uint64_t number = rules_.space.number(*state);
    const auto is_in = [&](const Pages& bitmap) {
      return (bitmap.as<uint64_t>()[number / 64] >> number % 64 & 1) != 0;
    };
    if (is_in(lost_)) return Worth::lost;
    return two_valued_ || is_in(won_) ? Worth::won : Worth::drawn;
  }

  Solved::Tally tally() override { return {won_count_, lost_count_, states_ - won_count_ - lost_count_, 0}; }

  std::optional<Solved::Detail> detail(const uint64_t* /*state*/) override { return std::nullopt; }

 private:
  struct Verdicts {
    Block won;
    Block lost;
  };

  size_t bitmap_bytes() const { return rules_.space.blocks() * sizeof(Block); }

  void judge_ends(const Record& record, size_t word, uint64_t ends, Verdicts& verdicts) const {
    while (ends != 0) {
      const uint64_t state =
          engine_.state_at(record, 64 * word + static_cast<size_t>(std::countr_zero(ends)));
      const auto outcome =
          static_cast<model::Outcome>(outcome_ ? *outcome_ : context_.kernel().outcome(&state));
      const uint64_t judged = outcome_ ? ends : ends & (~ends + 1);
      if (outcome != model::Outcome::draw)
        (outcome == model::Outcome::win ? verdicts.won : verdicts.lost)[word] |= judged;
      ends ^= judged;
    }
  }

  // For each record it leaves those that are lost and then, unless all others are, those that are won.
  void judge(size_t worker, const Run& run, Block* found) {
    const Records records = BlockEngine::records_of(run);
    std::vector<Prospects>& prospects = prospects_[worker];
    prospects.assign(records.count, {});
    for (const BlockMove& move : rules_.moves) {
      if (engine_.may_apply(move, run))
        pull_labels(rules_, move, records, lost_.as<Block>(), two_valued_ ? nullptr : won_.as<Block>(),
                    prospects.data());
    }
    for (size_t i = 0; i < records.count; ++i) {
      const Prospects& own = prospects[i];
      Verdicts verdicts;
      for (size_t word = 0; word < own.can_move.size(); ++word) {
        verdicts.won[word] = own.to_lost[word];
        verdicts.lost[word] = own.can_move[word] & ~own.to_lost[word] & ~own.not_to_won[word];
        judge_ends(records.begin[i], word, records.begin[i].states[word] & ~own.can_move[word], verdicts);
      }
      *found++ = verdicts.lost;
      if (!two_valued_) *found++ = verdicts.won;
    }
  }

  void enter(const Run& run, const Block* verdicts) {
    const Records records = BlockEngine::records_of(run);
    uint64_t won = 0;
    uint64_t lost = 0;
    const auto add = [](const Block& found, Block& known, uint64_t& count) {
      for (size_t word = 0; word < found.size(); ++word) {
        if (const uint64_t added = found[word] & ~known[word]; added != 0)
          count += static_cast<uint64_t>(std::popcount(added));
        known[word] |= found[word];
      }
    };
    for (size_t i = 0; i < records.count; ++i) {
      add(*verdicts++, lost_.as<Block>()[records.begin[i].block], lost);
      if (!two_valued_) add(*verdicts++, won_.as<Block>()[records.begin[i].block], won);
    }
    won_count_ += won;
    lost_count_ += lost;
  }

  // All of a layer is judged before any of it is entered, so no worker reads what another writes.
  void label(const Layer& layer) {
    std::vector<size_t> before = {0};
    before.reserve(layer.states.size() + 1);
    for (const Run& run : layer.states) before.push_back(before.back() + run.count * (two_valued_ ? 1 : 2));
    const bool together = engine_.is_worth_sharing(layer);
    context_.workers.run(layer.states.size(), together, [&](size_t worker, size_t run) {
      context_.pulse(worker);
      judge(worker, layer.states[run], verdicts_.as<Block>() + before[run]);
    });
    const uint64_t lost_before = lost_count_;
    context_.workers.run(layer.states.size(), together, [&](size_t, size_t run) {
      enter(layer.states[run], verdicts_.as<Block>() + before[run]);
    });
    if (two_valued_) won_count_ += layer.count - (lost_count_ - lost_before);
  }

  Context& context_;
  const BlockEngine& engine_;
  const BlockRules& rules_;
  std::optional<int64_t> outcome_;  // if all ends are alike
  // Every move leads to a layer that is done, and no end is a draw: so what is not lost is won.
  bool two_valued_;
  Pages lost_;
  Pages won_;
  Pages verdicts_;
  std::vector<std::vector<Prospects>> prospects_;
  uint64_t states_ = 0;
  std::atomic<uint64_t> won_count_ = 0;
  std::atomic<uint64_t> lost_count_ = 0;
};

}  // namespace

std::unique_ptr<Labelling> label_blocks(Context& context, const BlockEngine& engine,
                                        const std::vector<Layer>& layers, bool graded) {
  return std::make_unique<BlockLabelling>(context, engine, layers, graded);
}

}  // namespace pagoda::native
