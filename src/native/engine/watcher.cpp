#include "native/engine/watcher.hpp"

#include <array>
#include <utility>

namespace pagoda::native {
namespace {

[[noreturn]] void too_large_for_the_machine() { throw Unsupported("a value does not fit a machine integer"); }

}  // namespace

Watcher::Watcher(Context& context, Engine& engine, const std::vector<Layer>& layers,
                 const std::vector<Watch>& watches)
    : context_(context),
      engine_(engine),
      layers_(layers),
      watches_(watches),
      traces_(context, engine, layers),
      counts_(context.workers.count(), {0, std::vector<uint64_t>(watches.size()),
                                        std::vector<std::vector<uint64_t>>(watches.size())}) {}

bool Watcher::watches_states() const {
  return std::any_of(watches_.begin(), watches_.end(), [](const Watch& watch) { return !watch.on_moves; });
}

void Watcher::count(size_t worker, const uint64_t* state, uint64_t marks) {
  Counts& own = counts_[worker];
  own.marks |= marks;
  for (size_t watch = 0; marks >= match_mark(watch) && watch < watches_.size(); ++watch) {
    if ((marks & match_mark(watch)) != 0) own.matches[watch] += context_.weight(state);
    std::vector<uint64_t>& least = own.troubled[watch];
    if ((marks & fault_mark(watch)) != 0 && (least.empty() || precedes(state, least.data(), context_.words)))
      least.assign(state, state + context_.words);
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

// Whether the watch matches, by the interpreter; none if it faults.
std::optional<bool> Watcher::verdict(size_t index, const model::State& now, const model::State* next,
                                     const model::Action* action) {
  const Watch& watch = watches_[index];
  model::Interpreter& interpreter = context_.program.interpreter;
  if (action && watch.after) {
    if (action->move != watch.after->move) return false;
    interpreter.bind(watch.after->arguments, action->arguments);
  }
  try {
    return interpreter.holds(watch.condition, {&now, next, context_.program.starts.listed.data()}) !=
           watch.negated;
  } catch (const model::Fault&) {
    return std::nullopt;
  }
}

// Without this, a state at which a sum overflowed would go uncounted.
void Watcher::confirm_trouble(size_t watch) {
  std::vector<uint64_t> least;
  for (Counts& own : counts_) {
    std::vector<uint64_t> state = std::exchange(own.troubled[watch], {});
    if (!state.empty() && (least.empty() || precedes(state.data(), least.data(), context_.words)))
      least = std::move(state);
  }
  if (least.empty()) return;
  const model::State state = context_.packing.unpack(least.data());
  const auto is_sound = [&](const model::Action& action, const model::State& next) {
    return verdict(watch, state, &next, &action).has_value();
  };
  if (watches_[watch].on_moves ? context_.program.interpreter.for_each_move(
                                     state, is_sound, context_.program.game.reach) != model::Coverage::stopped
                               : verdict(watch, state, nullptr, nullptr).has_value()) {
    too_large_for_the_machine();
  }
}

void Watcher::require_layers() const {
  if (can_trace) return;
  Plan plan = context_.plan;
  plan.keep_levels = true;
  throw Restart(plan);
}

void Watcher::finish_trace(size_t watch, Sighting& sighting) {
  std::vector<evidence::Step>& steps = sighting.trace->steps;
  const model::State last = steps.back().state;
  std::optional<bool> result = false;
  if (watches_[watch].on_moves) {
    const auto try_move = [&](const model::Action& action, const model::State& next) {
      result = verdict(watch, last, &next, &action);
      if (result != false) steps.push_back({action, next});
      return result == false;
    };
    context_.program.interpreter.for_each_move(last, try_move, context_.program.game.reach);
  } else {
    result = verdict(watch, last, nullptr, nullptr);
  }
  if (result == false) too_large_for_the_machine();
  sighting.faults = !result.has_value();
}

bool Watcher::is_wanted(size_t watch, const uint64_t* state, bool cut_off, const Labelling* labelling) const {
  const std::vector<Worth>& worths = watches_[watch].worths;
  if (!labelling || worths.empty()) return true;
  return std::find(worths.begin(), worths.end(), cut_off ? Worth::hidden : labelling->worth(state)) !=
         worths.end();
}

void Watcher::watch_states(size_t depth, const Labelling* labelling, std::vector<Sighting>& sightings) {
  const Kernel& kernel = context_.kernel();
  for (const bool cut_off : {false, true}) {
    const StatesVisitor inspect = [&](size_t worker, const uint64_t* states, size_t number) {
      std::array<uint64_t, Context::most_in_a_batch> marks;
      if (kernel.inspect(states, number, marks.data()) == 0) return;
      for (size_t i = 0; i < number; ++i) {
        const uint64_t* state = states + i * context_.words;
        for (size_t watch = 0; labelling && watch < watches_.size(); ++watch) {
          const uint64_t own = match_mark(watch) | fault_mark(watch);
          if ((marks[i] & own) != 0 && !is_wanted(watch, state, cut_off, labelling)) marks[i] &= ~own;
        }
        if (marks[i] != 0) count(worker, state, marks[i]);
      }
    };
    if (!cut_off) engine_.scan(layers_[depth], inspect);
    if (cut_off && !layers_[depth].cut_off.empty()) context_.scan(layers_[depth].cut_off, false, inspect);
    for (size_t watch = 0; watch < watches_.size() && noted() != 0; ++watch)
      (cut_off ? sightings[watch].cut_off : sightings[watch].states) += take_matches(watch);
  }
  const uint64_t marks = noted();
  for (size_t watch = 0; watch < watches_.size() && marks != 0; ++watch) {
    const uint64_t own = match_mark(watch) | fault_mark(watch);
    confirm_trouble(watch);
    if ((marks & own) == 0 || sightings[watch].trace) continue;
    require_layers();
    sightings[watch].trace = traces_.to_state(depth, own, [&](const uint64_t* state, bool cut_off) {
      return is_wanted(watch, state, cut_off, labelling);
    });
    finish_trace(watch, sightings[watch]);
  }
  for (Counts& own : counts_) own.marks = 0;
}

void Watcher::note(size_t worker, const Batch& batch) {
  for (size_t i = 0; i < batch.count; ++i) {
    if (batch.marks[i] != 0) count(worker, batch.states + i * context_.words, batch.marks[i]);
  }
}

void Watcher::watch_moves(size_t depth, std::vector<Sighting>& sightings) {
  const uint64_t marks = noted();
  for (size_t watch = 0; watch < watches_.size() && marks >= match_mark(0); ++watch) {
    const uint64_t own = match_mark(watch) | fault_mark(watch);
    sightings[watch].states += take_matches(watch);
    confirm_trouble(watch);
    if ((marks & own) == 0 || sightings[watch].trace) continue;
    require_layers();
    sightings[watch].trace = traces_.to_source(depth, own);
    finish_trace(watch, sightings[watch]);
  }
  for (Counts& own : counts_) own.marks = 0;
}

evidence::Trace Watcher::fault_trace(size_t depth) {
  require_layers();
  context_.kernel();
  evidence::Trace trace = traces_.to_source(depth, trouble_mark);
  try {
    try_all_moves(context_.program.interpreter, trace.steps.back().state, context_.program.game.reach);
  } catch (const model::Fault&) {
    return trace;
  }
  too_large_for_the_machine();
}

}  // namespace pagoda::native
