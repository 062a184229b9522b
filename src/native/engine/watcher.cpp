#include "native/engine/watcher.hpp"

#include <boost/iterator/counting_iterator.hpp>
#include <utility>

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
    context_.canonicalise(batch.next, batch.next_count());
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
  context_.canonicalise(packed.data(), 1);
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

bool is_over(const Watch& watch, const Sighting& sighting) {
  return (watch.ends_search && sighting.trace) || (watch.fault_ends_search && sighting.fault);
}

Watcher::Watcher(Context& context, Engine& engine, const std::vector<Layer>& layers,
                 const std::vector<Watch>& watches)
    : context_(context),
      engine_(engine),
      layers_(layers),
      watches_(watches),
      traces_(context, engine, layers),
      counts_(context.workers.count(), {0, std::vector<uint64_t>(watches.size())}) {}

void Watcher::count(size_t worker, const uint64_t* state, uint64_t marks) {
  Counts& own = counts_[worker];
  own.marks |= marks;
  for (size_t watch = 0; marks >= match_mark(watch) && watch < watches_.size(); ++watch) {
    if ((marks & match_mark(watch)) != 0) own.matches[watch] += context_.weight(state);
  }
}

uint64_t Watcher::take_matches(size_t watch) {
  uint64_t total = 0;
  for (Counts& own : counts_) total += std::exchange(own.matches[watch], 0);
  return total;
}

uint64_t Watcher::noted() const {
  uint64_t marks = 0;
  for (const Counts& own : counts_) marks |= own.marks;
  return marks;
}

void Watcher::require_layers() const {
  if (can_trace) return;
  Plan plan = context_.plan;
  plan.keep_levels = true;
  throw Restart(plan);
}

// Returns which of the marks the interpreter gives to the end of the play. It adds a move that earns one.
uint64_t Watcher::confirm(evidence::Trace& trace, bool on_moves, uint64_t marks) {
  Oracle& oracle = context_.oracle(0);
  const model::State last = trace.steps.back().state;
  if (on_moves) {
    for (Oracle::Move& move : oracle.expand(last).moves) {
      if ((move.marks & marks) == 0) continue;
      trace.steps.push_back(std::move(move.step));
      return move.marks & marks;
    }
  } else if (const uint64_t found = oracle.inspect(last) & marks; found != 0) {
    return found;
  }
  oracle.disagree(last, on_moves ? "the claim on a move" : "the claim");
}

// To a match and to a fault, where the layer has the first. They are found in the interpreter's order.
void Watcher::find_plays(size_t watch, Sighting& sighting,
                         const std::function<evidence::Trace(uint64_t)>& play_to) {
  const bool wants_match = watches_[watch].traces_match && !sighting.trace;
  uint64_t marks =
      noted() & ((wants_match ? match_mark(watch) : 0) | (sighting.fault ? 0 : fault_mark(watch)));
  while (marks != 0 && !is_over(watches_[watch], sighting)) {
    require_layers();
    evidence::Trace trace = play_to(marks);
    const uint64_t found = confirm(trace, watches_[watch].on_moves, marks);
    (found == match_mark(watch) ? sighting.trace : sighting.fault) = std::move(trace);
    marks &= ~found;
  }
}

// Drops the matches in positions of other worths than were asked for. A fault counts whatever the worth.
uint64_t Watcher::wanted(uint64_t marks, const uint64_t* state, bool cut_off,
                         const Labelling* labelling) const {
  for (size_t watch = 0; labelling && watch < watches_.size(); ++watch) {
    const std::vector<Worth>& worths = watches_[watch].worths;
    if ((marks & match_mark(watch)) == 0 || worths.empty()) continue;
    const Worth worth = cut_off ? Worth::hidden : labelling->worth(state);
    if (!is_in(worth, worths)) marks &= ~match_mark(watch);
  }
  return marks;
}

void Watcher::watch_states(size_t depth, const Labelling* labelling, std::vector<Sighting>& sightings) {
  context_.kernel();
  for (const bool cut_off : {false, true}) {
    const StatesVisitor inspect = [&](size_t worker, const uint64_t* states, size_t number) {
      std::array<uint64_t, Context::most_in_a_batch> marks;
      if (context_.inspect(worker, states, number, marks.data()) == 0) return;
      for (size_t i = 0; i < number; ++i) {
        const uint64_t* state = states + i * context_.words;
        if (marks[i] != 0) count(worker, state, wanted(marks[i], state, cut_off, labelling));
      }
    };
    if (!cut_off) engine_.scan(layers_[depth], inspect);
    if (cut_off && !layers_[depth].cut_off.empty()) context_.scan(layers_[depth].cut_off, false, inspect);
    for (size_t watch = 0; watch < watches_.size() && noted() != 0; ++watch)
      (cut_off ? sightings[watch].cut_off : sightings[watch].states) += take_matches(watch);
  }
  for (size_t watch = 0; watch < watches_.size() && noted() != 0; ++watch) {
    find_plays(watch, sightings[watch], [&](uint64_t sought) {
      return traces_.to_state(depth, [&](const uint64_t* state, uint64_t marks, bool cut_off) {
        return wanted(marks & sought, state, cut_off, labelling) != 0;
      });
    });
  }
  for (Counts& own : counts_) own.marks = 0;
}

void Watcher::note(size_t worker, const Batch& batch) {
  for (size_t i = 0; i < batch.count; ++i) {
    if (batch.marks[i] != 0) count(worker, batch.states + i * context_.words, batch.marks[i]);
  }
}

void Watcher::watch_moves(size_t depth, std::vector<Sighting>& sightings) {
  for (size_t watch = 0; watch < watches_.size() && noted() >= match_mark(0); ++watch) {
    sightings[watch].states += take_matches(watch);
    find_plays(watch, sightings[watch], [&](uint64_t sought) { return traces_.to_source(depth, sought); });
  }
  for (Counts& own : counts_) own.marks = 0;
}

// Trouble that is no fault is an int too large for generated code, and then the interpreter has to search.
evidence::Trace Watcher::fault_trace(size_t depth) {
  require_layers();
  context_.kernel();
  evidence::Trace trace = traces_.to_source(depth, trouble_mark);
  if ((context_.oracle(0).expand(trace.steps.back().state).marks & trouble_mark) == 0)
    throw Unsupported(context_.program.circuit.has_heap()
                          ? "a value does not fit a machine integer, or a state takes too long a list, too "
                            "deep a recursion or too many steps"
                          : "a value does not fit a machine integer");
  return trace;
}

}  // namespace pagoda::native
