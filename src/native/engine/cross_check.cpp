#include "native/engine/cross_check.hpp"

#include <fmt/core.h>

#include <utility>

namespace pagoda::native {
namespace {

// The interpreter's times are estimated, in nanoseconds, since measured ones would make the sample vary.
constexpr uint64_t time_for_an_operation = 60;
constexpr uint64_t time_for_a_state = 2000;
constexpr uint64_t time_while_the_search_triples = 300'000;  // while it is short beside compiling
constexpr uint64_t search_to_check = 50;                     // the ratio of their times from then on
constexpr uint64_t dear_operations = 500'000;
constexpr uint64_t most_density = 64;
constexpr size_t checks_worth_a_draw = 8;  // which reads the whole layer
constexpr Work price_of_a_packed_cell = 0.05;
constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;

uint64_t interpreter_time(const Program& program) {
  uint64_t operations = capped_sum(program.cost, program.lowered);
  operations = capped_sum(operations, capped_product(program.most_moves + 1, program.cells.size()) / 4);
  for (size_t probe = 0; probe < program.probes.size(); ++probe)
    operations = capped_sum(operations, program.circuit[program.probe_terms[probe].value].cost);
  return capped_sum(time_for_a_state, capped_product(operations, time_for_an_operation));
}

}  // namespace

size_t CrossCheck::Schedule::due(uint64_t count) {
  size_t checks = 0;
  for (passed += count; next < passed; ++checks) next += std::min(widest_gap, 1 + next / density);
  return checks;
}

CrossCheck::CrossCheck(Context& context, Engine& engine)
    : context_(context), engine_(engine), oracle_(context.oracle(0)) {
  const uint64_t time = interpreter_time(context.program);
  layers_.density = context.options.tuning.force_full_check
                        ? saturation
                        : std::clamp<uint64_t>(time_while_the_search_triples / time, 1, most_density);
  states_ =
      cut_off_ = {layers_.density, 1 + capped_product(time, search_to_check) / engine.time_for_a_state()};
  // Where one check certainly takes as long as compiling, as with many paths, a short search has only its
  // layers'.
  if (context.program.lowered > dear_operations && !context.options.tuning.force_full_check)
    states_.next = states_.widest_gap;
}

uint64_t CrossCheck::fresh_seed() {
  const uint64_t seed = ++seeds_ * golden_ratio;
  return (seed ^ seed >> 29) * golden_ratio;
}

// Layers have a schedule of their own, or the thin ones at the end of a large search would all be passed
// over.
void CrossCheck::check_layer(const Layer& layer) {
  owed_ += states_.due(layer.count);
  const bool draws = layers_.due(1) > 0 || owed_ >= checks_worth_a_draw;
  const size_t count = draws ? std::max<size_t>(std::exchange(owed_, 0), 1) : 0;
  if (layer.count > 0) last_was_sampled_ = count > 0;
  check_sample(layer, count, false);
  check_sample(layer, cut_off_.due(record_count(layer.cut_off)), true);
}

void CrossCheck::check_last(const Layer& layer) {
  if (!last_was_sampled_) check_sample(layer, 1, false);
}

void CrossCheck::check_sample(const Layer& layer, size_t count, bool cut_off) {
  if (count == 0 || (!cut_off && layer.count == 0)) return;
  // The states whose seeded hashes are least, in whatever order they come. The hash is a word after the
  // state.
  const size_t words = context_.words;
  const uint64_t seed = fresh_seed();
  std::vector<LeastStates> samples(context_.workers.count(), LeastStates(words + 1, count));
  const StatesVisitor enter = [&](size_t worker, const uint64_t* states, size_t number) {
    std::array<uint64_t, Packing::most_words + 1> hashed;
    for (const uint64_t* state = states; state != states + number * words; state += words) {
      uint64_t hash = seed;
      for (size_t word = 0; word < words; ++word) hash = (hash >> 32 ^ hash ^ state[word]) * golden_ratio;
      if (!samples[worker].may_keep(hash)) continue;
      *std::copy_n(state, words, hashed.begin()) = hash;
      samples[worker].add(hashed.data());
    }
  };
  if (cut_off) context_.scan(layer.cut_off, false, enter);
  if (!cut_off) engine_.scan(engine_.thinned(layer, count, fresh_seed()), enter);
  const LeastStates sample = LeastStates::united(std::move(samples));
  for (size_t i = 0; i < sample.size(); ++i) {
    try {
      check_state(sample[i], cut_off);
    } catch (const OutOfTime&) {
      throw;
    } catch (const Unsupported&) {
      continue;  // the interpreter cannot tell, so there is nothing to compare
    }
  }
}

// The interpreter is given any state of the class that `packed` stands for, which tests the symmetry too.
void CrossCheck::check_state(const uint64_t* packed, bool cut_off) {
  std::vector<uint64_t> image(packed, packed + context_.words);
  if (context_.symmetries) context_.symmetries->shuffle(image.data(), fresh_seed() >> 32);
  const model::State state = context_.packing.unpack(image.data());
  try {
    if (layers_.passed == 1 && !oracle_.is_start(state)) oracle_.disagree(state, "the starts");
    if (oracle_.within_windows(state) == cut_off) oracle_.disagree(state, "the windows");
  } catch (const model::Fault& fault) {
    oracle_.disagree(state, fmt::format("a fault ({})", fault.what()));
  }
  uint64_t marks = 0;
  if (!context_.program.probes.empty()) context_.inspect(0, packed, 1, &marks);
  if (marks != oracle_.inspect(state)) oracle_.disagree(state, "the claim");
  if (!cut_off) check_moves(packed, state);
}

void CrossCheck::check_moves(const uint64_t* packed, const model::State& state) {
  const Successors found = engine_.successors(packed);
  // Generated code says itself that it cannot tell, and the search goes no further with it.
  if ((found.marks & unfinished_marks) != 0) return;
  const Oracle::Expansion expected = oracle_.expand(state);
  if ((expected.marks & trouble_mark) != 0) oracle_.disagree(state, "a fault of the rules");
  std::vector<uint64_t> targets = packed_targets(state, expected);
  if (as_set(targets) != as_set(found.states) || ((found.marks ^ expected.marks) & open_mark) != 0)
    oracle_.disagree(state, "the moves");
  if (found.marks != expected.marks) oracle_.disagree(state, "the claim on a move");
  if (!context_.plan.solving) return;
  const size_t words = context_.words;
  Position position{{packed, packed + words}, {}, {}, (expected.marks & open_mark) != 0, expected.end};
  std::vector<uint64_t> outside(words);
  context_.canonicalise(targets.data(), expected.moves.size());
  for (size_t i = 0; i < expected.moves.size(); ++i) {
    uint64_t* const target = &targets[i * words];
    if (context_.program.within_windows != Circuit::yes &&
        context_.kernel().sift(target, 1, outside.data()) == 0) {
      position.unsure = true;
      continue;
    }
    position.next.insert(position.next.end(), target, target + words);
    position.moves_again.push_back(expected.moves[i].step.state.turn == state.turn);
  }
  positions_.push_back(std::move(position));
}

std::vector<uint64_t> CrossCheck::packed_targets(const model::State& state,
                                                 const Oracle::Expansion& expansion) {
  std::vector<uint64_t> packed(expansion.moves.size() * context_.words);
  for (size_t i = 0; i < expansion.moves.size(); ++i) {
    spend(price_of_a_packed_cell * static_cast<Work>(state.cells.size()));
    try {
      context_.packing.pack(expansion.moves[i].step.state, &packed[i * context_.words]);
    } catch (const Unsupported&) {
      oracle_.disagree(state, "the values that moves can store");
    }
  }
  return packed;
}

// One of each class, in order.
std::vector<uint64_t> CrossCheck::as_set(std::vector<uint64_t> states) const {
  const size_t words = context_.words;
  context_.canonicalise(states.data(), states.size() / words);
  std::set<std::vector<uint64_t>> distinct;
  for (size_t at = 0; at < states.size(); at += words) distinct.emplace(&states[at], &states[at] + words);
  states.clear();
  for (const std::vector<uint64_t>& state : distinct) append(states, state);
  return states;
}

void CrossCheck::check_worths(const Labelling& labelling) {
  for (const Position& position : positions_) {
    std::set<Worth> ahead;  // for the opponent
    if (position.unsure) ahead.insert(Worth::hidden);
    for (size_t i = 0; i < position.moves_again.size(); ++i) {
      Worth worth = labelling.worth(&position.next[i * context_.words]);
      if (position.moves_again[i] && (worth == Worth::won || worth == Worth::lost))
        worth = worth == Worth::won ? Worth::lost : Worth::won;
      ahead.insert(worth);
    }
    Worth expected = Worth::lost;
    if (ahead.contains(Worth::drawn)) expected = Worth::drawn;
    if (ahead.contains(Worth::hidden)) expected = Worth::hidden;
    if (ahead.contains(Worth::lost)) expected = Worth::won;
    if (position.end) expected = static_cast<Worth>(*position.end);
    if (labelling.worth(position.state.data()) != expected)
      oracle_.disagree(context_.packing.unpack(position.state.data()), "who wins");
  }
  positions_ = {};
}

}  // namespace pagoda::native
