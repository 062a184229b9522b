#include "native/blocks/block_engine.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <utility>

namespace pagoda::native {
namespace {

constexpr unsigned region_bits = block_shift + region_shift;
constexpr uint64_t transfers_worth_sharing = 20'000;
// A long search that has only a state or two in each block is faster with lists.
constexpr uint64_t layers_before_judging = 100;
constexpr uint64_t records_before_judging = 50'000;
constexpr uint64_t least_states_in_a_record = 3;

uint64_t region_of(const Run& run) { return BlockEngine::records_of(run).begin->block >> region_shift; }

}  // namespace

BlockEngine::BlockEngine(Context& context, BlockRules rules)
    : context_(context),
      rules_(std::move(rules)),
      within_region_(rules_.space.reach(block_shift, region_bits)),
      seen_(context.budget, rules_.space.blocks() * sizeof(Block)) {
  std::map<uint64_t, std::vector<size_t>> groups;
  for (size_t move = 0; move < rules_.moves.size(); ++move)
    groups[rules_.moves[move].flipped >> region_bits].push_back(move);
  groups_.reserve(groups.size());
  for (auto& group : groups) groups_.push_back(std::move(group.second));
  for (size_t place = 0; place < block_states; ++place) offsets_[place] = rules_.space.change(place);
  for (size_t block = 0; block < region_blocks; ++block)
    block_offsets_[block] = rules_.space.change(block << block_shift);
  workers_.reserve(context.workers.count());
  for (size_t worker = 0; worker < context.workers.count(); ++worker) {
    workers_.push_back({{},
                        {},
                        Appender(context.budget, record_size),
                        0,
                        false,
                        std::vector<bool>(context.program.interpreter.spec().moves.size())});
  }
  if (!context.program.probes.empty()) context.kernel();
}

BlockEngine::Worker& BlockEngine::ready(size_t worker) {
  Worker& own = workers_[worker];
  if (own.found.bytes() == 0) own.found = Pages(context_.budget, region_blocks * sizeof(Block));
  return own;
}

void BlockEngine::finish_region(Worker& own, uint64_t region) {
  const uint64_t first = rules_.space.state(region << region_bits);
  Block* const seen = seen_.as<Block>() + (region << region_shift);
  std::array<uint16_t, region_blocks + 1> blocks;
  size_t touched = 0;
  for (size_t group = 0; group < region_blocks; group += 8) {
    uint64_t flags = 0;
    std::memcpy(&flags, &own.touched[group], sizeof flags);
    for (size_t block = group; flags != 0 && block < group + 8; ++block) {
      blocks[touched] = static_cast<uint16_t>(block);
      touched += own.touched[block];
    }
  }
  own.touched = {};
  auto* const records = reinterpret_cast<Record*>(own.fresh.reserve(touched));
  size_t count = 0;
  for (size_t i = 0; i < touched && context_.options.tuning.prefetch; ++i)
    __builtin_prefetch(seen + blocks[i], 1);
  for (size_t i = 0; i < touched; ++i) {
    Record& record = records[count];
    record.first = first ^ block_offsets_[blocks[i]];
    record.block = region << region_shift | blocks[i];
    const unsigned added =
        take_new_states(own.found.as<Block>()[blocks[i]], seen[blocks[i]], record.states, own.repeats);
    own.count += added;
    count += added > 0 ? 1 : 0;
  }
  own.fresh.commit(count);
  own.fresh.end_run();
}

Layer BlockEngine::collect() {
  Layer layer;
  for (Worker& own : workers_) {
    own.fresh.move_to(layer.states);
    layer.count += std::exchange(own.count, 0);
  }
  std::sort(layer.states.begin(), layer.states.end(),
            [](const Run& a, const Run& b) { return region_of(a) < region_of(b); });
  ++layers_;
  records_ += record_count(layer.states);
  states_ += layer.count;
  return layer;
}

Layer BlockEngine::start() {
  std::map<uint64_t, Block> blocks;
  for_each_start(context_.program, context_.packing, [&](const uint64_t* state) {
    const uint64_t number = rules_.space.number(*state);
    const auto [at, added] = blocks.try_emplace(number >> block_shift);
    if (added) context_.pulse(0);
    if (added && blocks.size() * 2 * sizeof(Block) > context_.budget.left()) throw OutOfMemory();
    at->second[number % block_states / 64] |= uint64_t{1} << number % 64;
  });
  Worker& own = ready(0);
  for (auto at = blocks.begin(); at != blocks.end();) {
    const uint64_t region = at->first >> region_shift;
    for (; at != blocks.end() && at->first >> region_shift == region; ++at) {
      own.found.as<Block>()[at->first % region_blocks] = at->second;
      own.touched[at->first % region_blocks] = 1;
    }
    finish_region(own, region);
  }
  return collect();
}

bool BlockEngine::may_apply(const BlockMove& move, const Run& run) const {
  const uint64_t first = records_of(run).begin->first;
  const auto fails = [&](const Clause& clause) {
    return (clause.picker.mask() & within_region_) == 0 &&
           clause.masks[clause.picker.pick(first)] == BlockRules::no_states;
  };
  return ((first ^ move.want) & move.care & ~within_region_) == 0 &&
         std::ranges::none_of(move.clauses, fails);
}

bool BlockEngine::is_worth_sharing(const Layer& layer) const {
  return context_.options.tuning.force_threads ||
         record_count(layer.states) * rules_.moves.size() >= transfers_worth_sharing;
}

std::vector<BlockEngine::Transfer> BlockEngine::transfers_from(const Layer& layer) const {
  std::vector<Transfer> transfers;
  for (uint32_t run = 0; run < layer.states.size(); ++run) {
    for (uint32_t group = 0; group < groups_.size(); ++group) {
      const auto applies = [&](size_t move) { return may_apply(rules_.moves[move], layer.states[run]); };
      if (std::ranges::none_of(groups_[group], applies)) continue;
      transfers.push_back(
          {region_of(layer.states[run]) ^ rules_.moves[groups_[group][0]].flipped >> region_bits, run,
           group});
    }
  }
  std::sort(transfers.begin(), transfers.end(),
            [](const Transfer& a, const Transfer& b) { return a.region < b.region; });
  return transfers;
}

Layer BlockEngine::advance(const Layer& layer, const BatchVisitor& marked) {
  if (layers_ >= layers_before_judging && records_ >= records_before_judging &&
      states_ < least_states_in_a_record * records_) {
    Plan plan = context_.plan;
    plan.blocks = Plan::Blocks::no;
    throw Restart(plan);
  }
  if (context_.program.watches_moves()) {
    const BatchVisitor report = [&](size_t worker, const Batch& batch) {
      if (batch.all_marks != 0) marked(worker, batch);
    };
    scan(layer, [&](size_t worker, const uint64_t* states, size_t count) {
      context_.expand(worker, states, count, report);
    });
  }
  const std::vector<Transfer> transfers = transfers_from(layer);
  std::vector<size_t> firsts;
  for (size_t i = 0; i < transfers.size(); ++i) {
    if (i == 0 || transfers[i].region != transfers[i - 1].region) firsts.push_back(i);
  }
  context_.workers.run(firsts.size(), is_worth_sharing(layer), [&](size_t worker, size_t task) {
    if (task % 8 == 0) context_.pulse(worker);
    Worker& own = ready(worker);
    const uint64_t region = transfers[firsts[task]].region;
    for (size_t i = firsts[task]; i < transfers.size() && transfers[i].region == region; ++i) {
      const Run& run = layer.states[transfers[i].run];
      for (const size_t index : groups_[transfers[i].group]) {
        const BlockMove& move = rules_.moves[index];
        if (!may_apply(move, run) ||
            !push_states(rules_, move, records_of(run), own.found.as<Block>(), own.touched.data()))
          continue;
        if (!own.played[move.move]) own.played[move.move] = true;
      }
    }
    finish_region(own, region);
  });
  return collect();
}

void BlockEngine::scan(const Layer& layer, const StatesVisitor& visit) {
  context_.workers.run(
      layer.states.size(), context_.is_worth_sharing(layer.count), [&](size_t worker, size_t task) {
        const Records records = records_of(layer.states[task]);
        std::array<uint64_t, Context::most_in_a_batch> states;
        size_t count = 0;
        for (size_t i = 0; i < records.count; ++i) {
          const Record& record = records.begin[i];
          for (size_t word = 0; word < record.states.size(); ++word) {
            for (uint64_t bits = record.states[word]; bits != 0; bits &= bits - 1) {
              states[count++] = state_at(record, 64 * word + static_cast<size_t>(std::countr_zero(bits)));
            }
          }
          if (count + block_states <= states.size() && i + 1 < records.count) continue;
          context_.pulse(worker);
          visit(worker, states.data(), std::exchange(count, 0));
        }
      });
}

// Records at even steps from a seeded first one. A layer's records are in the order of their blocks.
Layer BlockEngine::thinned(const Layer& layer, size_t count, uint64_t seed) const {
  const uint64_t step = record_count(layer.states) / count;
  if (step <= 1) return layer;
  Layer part = {{}, count};
  uint64_t place = (seed >> 16) % step;
  for (const Run& run : layer.states) {
    for (; place < run.count; place += step)
      part.states.push_back({run.pages, run.records + place * record_size, 1});
    place -= run.count;
  }
  return part;
}

// Each move is tried on a record that holds just this state, and its target is read from the bits that it
// sets.
Successors BlockEngine::successors(const uint64_t* state) {
  const uint64_t number = rules_.space.number(*state);
  Record record = {rules_.space.state(number - number % block_states), number >> block_shift, {}};
  record.states[number % block_states / 64] = uint64_t{1} << number % 64;
  const Run run = {nullptr, reinterpret_cast<const uint64_t*>(&record), 1};
  Successors result = {{}, context_.program.watches_moves() ? context_.successors(state).marks : 0};
  Block* const found = ready(0).found.as<Block>();  // all clear between layers
  std::array<uint8_t, region_blocks> touched = {};
  for (const BlockMove& move : rules_.moves) {
    if (!may_apply(move, run) || !push_states(rules_, move, records_of(run), found, touched.data())) continue;
    const uint64_t block = record.block ^ move.flipped >> block_shift;
    const Block targets = std::exchange(found[block % region_blocks], {});
    for (size_t word = 0; word < targets.size(); ++word) {
      for (uint64_t bits = targets[word]; bits != 0; bits &= bits - 1) {
        const size_t place = 64 * word + static_cast<size_t>(std::countr_zero(bits));
        result.states.push_back(rules_.space.state(block << block_shift | place));
      }
    }
  }
  return result;
}

std::vector<bool> BlockEngine::moves_played() const {
  std::vector<bool> played = workers_[0].played;
  for (const Worker& own : workers_)
    std::transform(played.begin(), played.end(), own.played.begin(), played.begin(), std::logical_or<>());
  return played;
}

std::string BlockEngine::method() const {
  return fmt::format("blocks of a bitmap of 2^{} bits", rules_.space.bits());
}

std::unique_ptr<Labelling> BlockEngine::solve(const std::vector<Layer>& layers) {
  seen_ = {};
  return label_blocks(context_, *this, layers,
                      std::ranges::none_of(workers_, [](const Worker& own) { return own.repeats; }));
}

}  // namespace pagoda::native
