#include "native/engine/list_engine.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace pagoda::native {
namespace {

constexpr uint64_t bitmap_from_the_start = uint64_t{1} << 24;  // bits
constexpr uint64_t bitmap_after_sampling = uint64_t{1} << 27;
constexpr uint64_t states_before_sampling = 4096;
constexpr size_t most_sampled = 4096;
constexpr Work work_for_a_rehash = 0.02;
constexpr uint64_t bitmap_to_hash_table = 4;  // the ratio of their sizes at which the bitmap takes over
constexpr uint64_t most_counted_states =
    65'536;                               // in a layer; more are worth sharing out, and fetching ahead
constexpr unsigned thinnest_blocks = 10;  // log2 of the numbers for each state

}  // namespace

ListEngine::ListEngine(Context& context, std::optional<unsigned> block_bits)
    : context_(context),
      block_bits_(block_bits),
      cut_off_(context.budget, context.words, context.workers.count(), context.options.tuning.prefetch),
      fresh_(context.workers.count(), Appender(context.budget, context.words)),
      fresh_cut_off_(fresh_),
      sifted_(fresh_.size()) {
  const Tuning& tuning = context.options.tuning;
  if (tuning.bitmap) index_ = Index::smallest(context.program, context.packing, {});
  if (index_ && !context.symmetries) counters_ = Counters::of(context.program, context.packing, *index_);
  if (index_ && !tuning.force_growing_store &&
      index_->size() <=
          std::min(counters_ ? bitmap_after_sampling : bitmap_from_the_start, context.budget.limit())) {
    bitmap_.emplace(context.budget, *index_, context.words, tuning.prefetch);
    if (context.plan.solving && !context.symmetries && !context.program.interpreter.spec().has_extra_turns)
      context.strides = index_->strides();
    if (context.strides) context.strides->decisive = decisive_label();
  } else {
    make_hash_set();
  }
  if (!counters_ || !context.program.probes.empty() || context.program.within_windows != Circuit::yes)
    context.kernel();
}

void ListEngine::make_hash_set() {
  hashed_.emplace(context_.budget, context_.words, fresh_.size(), context_.options.tuning.prefetch);
}

void ListEngine::store(size_t worker, bool alone, uint64_t* states, size_t count) {
  context_.canonicalise(states, count);
  if (context_.program.within_windows != Circuit::yes) {
    std::vector<uint64_t>& outside = sifted_[worker];
    outside.resize(std::max(outside.size(), count * context_.words));
    const size_t kept = context_.kernel().sift(states, count, outside.data());
    cut_off_.insert(worker, alone, outside.data(), count - kept, fresh_cut_off_[worker]);
    count = kept;
  }
  visited().insert(worker, alone, states, count, fresh_[worker]);
}

Layer ListEngine::collect() {
  Layer layer;
  for (size_t worker = 0; worker < fresh_.size(); ++worker) {
    visited().flush(worker, fresh_[worker]);
    fresh_[worker].move_to(layer.states);
    if (context_.program.within_windows == Circuit::yes) continue;
    cut_off_.flush(worker, fresh_cut_off_[worker]);
    fresh_cut_off_[worker].move_to(layer.cut_off);
  }
  layer.count = record_count(layer.states);
  stored_ += layer.count;
  return layer;
}

Layer ListEngine::start() {
  std::vector<uint64_t> waiting;
  const auto store_waiting = [&] {
    context_.pulse(0);
    store(0, true, waiting.data(), waiting.size() / context_.words);
    waiting.clear();
  };
  for_each_start(context_.program, context_.packing, [&](const uint64_t* state) {
    waiting.insert(waiting.end(), state, state + context_.words);
    if (waiting.size() >= Context::most_in_a_batch) store_waiting();
  });
  store_waiting();
  return collect();
}

void ListEngine::choose_storage(const Layer& layer) {
  const Tuning& tuning = context_.options.tuning;
  const uint64_t enough = tuning.force_growing_store ? 2 : states_before_sampling;
  if (bitmap_ || stored_ < enough) return;
  if (!sampled_) {
    sampled_ = true;
    forgets_ = tuning.invariants && !context_.plan.solving && state_fixes_depth(context_.program);
    // Picked by their hashes, since the order in the table depends on the threads.
    std::vector<uint64_t> sample;
    hashed_->for_each([&](const uint64_t* state) {
      spend(work_for_a_rehash);
      if (XXH3_64bits(state, context_.words * sizeof(uint64_t)) % (stored_ / most_sampled + 1) == 0)
        sample.insert(sample.end(), state, state + context_.words);
    });
    if (index_ && tuning.ranking && context_.plan.ranking)
      index_ = Index::smallest(context_.program, context_.packing, sample);
  }
  if (block_bits_ && stored_ >> (*block_bits_ - thinnest_blocks) != 0 && !(index_ && index_->ranks())) {
    Plan plan = context_.plan;
    plan.blocks = Plan::Blocks::yes;
    throw Restart(plan);
  }
  // From counts, and not from the memory in use, which depends on the threads. A table is about half full.
  const uint64_t table_bytes = 2 * (stored_ - forgotten_) * context_.words * sizeof(uint64_t);
  const uint64_t affordable = std::min(bitmap_to_hash_table * table_bytes, context_.budget.limit() / 5 * 2);
  if (index_ && index_->size() <= std::max(bitmap_after_sampling, 8 * affordable) &&
      index_->size() / 8 < context_.budget.left()) {
    bitmap_.emplace(context_.budget, *index_, context_.words, tuning.prefetch);
    hashed_->for_each([&](const uint64_t* state) {
      spend(work_for_a_rehash);
      bitmap_->insert(0, true, state, 1, fresh_[0]);
    });
    Level known;
    fresh_[0].move_to(known);
    hashed_.reset();
  } else if (forgets_ && layer.count >= enough) {
    forgotten_ = stored_;
    make_hash_set();
  }
}

// Every number of the index is a state, and no move can set a mark. All that is left to learn is which are
// played.
bool ListEngine::is_saturated() const {
  const Program& program = context_.program;
  return bitmap_ && !bitmap_->index().ranks() && stored_ == bitmap_->index().size() && program.marks == 0 &&
         program.within_windows == Circuit::yes && !program.watches_moves();
}

bool ListEngine::counts(const Layer& layer) const {
  return counters_ && bitmap_ && !bitmap_->index().ranks() && layer.count <= most_counted_states;
}

void ListEngine::advance_counters(const Layer& layer, const BatchVisitor& keep) {
  std::vector<uint64_t> awkward;
  context_.scan(layer.states, false, [&](size_t, const uint64_t* states, size_t count) {
    context_.moves_made += counters_->advance(states, count, *bitmap_, fresh_[0], awkward);
  });
  if (awkward.empty()) return;
  context_.kernel();
  context_.expand(0, awkward.data(), awkward.size(), keep);
}

Successors ListEngine::successors(const uint64_t* state) {
  if (auto next = counters_ && counted_ ? counters_->successors(*state) : std::nullopt)
    return {std::move(*next)};
  context_.kernel();
  return context_.successors(state);
}

Layer ListEngine::advance(const Layer& layer, const BatchVisitor& marked) {
  choose_storage(layer);
  const bool is_full = is_saturated();
  counted_ = counts(layer);
  const bool together = !is_full && !counted_ && context_.is_worth_sharing(layer.count);
  const BatchVisitor keep = [&](size_t worker, const Batch& batch) {
    if (batch.all_marks != 0) marked(worker, batch);
    store(worker, !together, batch.next, batch.next_count());
  };
  if (counted_) {
    advance_counters(layer, keep);
    return collect();
  }
  context_.kernel();
  context_.scan(layer.states, together, [&](size_t worker, const uint64_t* states, size_t count) {
    const std::vector<bool> played = is_full ? moves_played() : std::vector<bool>();
    if (!is_full || is_in(false, played)) context_.expand(worker, states, count, keep);
  });
  return collect();
}

void ListEngine::scan(const Layer& layer, const StatesVisitor& visit) {
  context_.scan(layer.states, context_.is_worth_sharing(layer.count), visit);
}

std::vector<bool> ListEngine::moves_played() const {
  std::vector<bool> played = context_.moves_played();
  for (size_t move = 0; counters_ && move < played.size(); ++move)
    played[move] = played[move] || counters_->has_played(move);
  std::vector<bool> result = played;
  for (size_t move = 0; context_.symmetries && move < played.size(); ++move) {
    const std::vector<size_t>& classes = context_.symmetries->move_classes();
    for (size_t other = 0; other < played.size(); ++other) {
      if (played[other] && classes[other] == classes[move]) result[move] = true;
    }
  }
  return result;
}

std::string ListEngine::method() const {
  if (!bitmap_)
    return fmt::format("hash table of {}-bit states{}", 64 * context_.words,
                       forgets_ ? ", one level at a time" : "");
  return fmt::format("{}bitmap of {} bits{}", bitmap_->index().ranks() ? "ranked " : "",
                     bitmap_->index().size(),
                     counters_ && !bitmap_->index().ranks() ? ", moves as counters" : "");
}

std::unique_ptr<Labelling> ListEngine::solve(const std::vector<Layer>& layers) {
  const uint64_t places = visited().number_states();
  return label_lists(context_, layers, visited(), places, context_.strides && bitmap_->places_are_numbers());
}

}  // namespace pagoda::native
