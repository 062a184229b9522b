#include "native/engine/traces.hpp"

#include <array>
#include <boost/iterator/counting_iterator.hpp>

#include "native/store/hash_set.hpp"

namespace pagoda::native {
namespace {

// Of a layer's states that lead to a goal. Any one of them would give a shortest play.
constexpr size_t most_followed = size_t{1} << 17;
constexpr size_t fewest_hashed = 16;

LeastStates united(std::vector<LeastStates> parts) {
  LeastStates all = LeastStates::united(std::move(parts));
  if (all.size() == 0) throw InternalError("a state that the search reached has no parent");
  return all;
}

bool has_state(const LeastStates& states, const uint64_t* state, size_t words) {
  const auto is_before = [&](size_t place) { return precedes(states[place], state, words); };
  const size_t low = *std::partition_point(boost::counting_iterator(size_t{0}),
                                           boost::counting_iterator(states.size()), is_before);
  return low < states.size() && std::equal(state, state + words, states[low]);
}

}  // namespace

std::vector<LeastStates> TraceBuilder::collectors(size_t most) const {
  return {context_.workers.count(), LeastStates(context_.words, most)};
}

evidence::Trace TraceBuilder::to_state(size_t depth, const Goal& is_goal) {
  std::vector<LeastStates> goals = collectors(most_followed);
  const auto collect = [&](bool cut_off) {
    return [&, cut_off](size_t worker, const uint64_t* states, size_t count) {
      std::array<uint64_t, Context::most_in_a_batch> found;
      if (context_.inspect(worker, states, count, found.data()) == 0) return;
      for (size_t i = 0; i < count; ++i) {
        const uint64_t* state = states + i * context_.words;
        if (found[i] != 0 && is_goal(state, found[i], cut_off)) goals[worker].add(state);
      }
    };
  };
  engine_.scan(layers_[depth], collect(false));
  context_.scan(layers_[depth].cut_off, false, collect(true));
  return to_any(depth, std::move(goals));
}

evidence::Trace TraceBuilder::to_source(size_t depth, uint64_t marks) {
  std::vector<LeastStates> goals = collectors(most_followed);
  const BatchVisitor collect = [&](size_t worker, const Batch& batch) {
    for (size_t i = 0; i < batch.count; ++i) {
      if ((batch.marks[i] & marks) != 0) goals[worker].add(batch.states + i * context_.words);
    }
  };
  engine_.scan(layers_[depth], [&](size_t worker, const uint64_t* states, size_t count) {
    context_.expand(worker, states, count, collect);
  });
  return to_any(depth, std::move(goals));
}

std::vector<LeastStates> TraceBuilder::parents(size_t depth, const LeastStates& children, size_t most) {
  const size_t words = context_.words;
  std::optional<HashSet> hashed;
  if (children.size() >= fewest_hashed) {
    Appender unused(context_.budget, words);
    hashed.emplace(context_.budget, words, 1, false);
    hashed->insert(0, true, children[0], children.size(), unused);
    hashed->flush(0, unused);
  }
  std::vector<LeastStates> found = collectors(most);
  std::vector<std::vector<uint64_t>> places(found.size());
  const BatchVisitor collect = [&](size_t worker, const Batch& batch) {
    if (context_.symmetries) context_.symmetries->canonicalise(batch.next, batch.next_count());
    places[worker].resize(std::max(places[worker].size(), batch.next_count()));
    if (hashed) hashed->locate(batch.next, batch.next_count(), places[worker].data());
    for (size_t i = 0, next = 0; i < batch.count; next = batch.ends[i++]) {
      while (next < batch.ends[i] && !(hashed ? places[worker][next] != Visited::absent
                                              : has_state(children, batch.next + next * words, words)))
        ++next;
      if (next < batch.ends[i]) found[worker].add(batch.states + i * words);
    }
  };
  context_.pulse(0);
  engine_.scan(layers_[depth], [&](size_t worker, const uint64_t* states, size_t count) {
    context_.expand(worker, states, count, collect);
  });
  return found;
}

bool TraceBuilder::is_among(const model::State& state, const LeastStates& states) const {
  std::array<uint64_t, Packing::most_words> packed;
  context_.packing.pack(state, packed.data());
  if (context_.symmetries) context_.symmetries->canonicalise(packed.data(), 1);
  return has_state(states, packed.data(), context_.words);
}

evidence::Trace TraceBuilder::to_any(size_t depth, std::vector<LeastStates> goals) {
  // A play that cannot fit is given up before the work of finding it.
  if (depth > most_steps(context_.program.starts.listed[0], context_.options.memory_bytes))
    throw OutOfMemory();
  std::vector<LeastStates> ahead;  // the last is for the start
  ahead.reserve(depth + 1);
  ahead.push_back(united(std::move(goals)));
  for (size_t bytes = 0; depth-- > 0;) {
    const bool has_room = bytes < context_.budget.limit() / 8;
    ahead.push_back(united(parents(depth, ahead.back(), has_room ? most_followed : 1)));
    bytes += ahead.back().size() * context_.words * sizeof(uint64_t);
  }

  const Game& game = context_.program.game;
  model::Interpreter& interpreter = context_.program.interpreter;
  evidence::Trace trace = {game.instance->parameters, {}};
  for (; !ahead.empty(); ahead.pop_back()) {
    std::optional<evidence::Step> step;
    const auto take = [&](const std::optional<model::Action>& action, const model::State& state) {
      if (is_among(state, ahead.back())) step = {action, state};
      return !step;
    };
    if (trace.steps.empty()) {
      interpreter.for_each_start([&](const model::State& start) { return take(std::nullopt, start); },
                                 game.reach, game.from);
    } else {
      // Generated code met no trouble in this state, or the search would have ended here.
      try {
        interpreter.for_each_move(trace.steps.back().state, take, game.reach);
      } catch (const model::Fault&) {
        context_.oracle(0).disagree(trace.steps.back().state, "a fault of the rules");
      }
    }
    if (!step && trace.steps.empty())
      throw InternalError("generated code has a start that the interpreter lacks");
    if (!step) context_.oracle(0).disagree(trace.steps.back().state, "the moves");
    append_step(trace, std::move(*step), context_.options.memory_bytes);
  }
  return trace;
}

}  // namespace pagoda::native
