#include "native/engine/watcher.hpp"

#include <array>
#include <utility>

namespace pagoda::native {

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
    if (std::find(worths.begin(), worths.end(), worth) == worths.end()) marks &= ~match_mark(watch);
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
    throw Unsupported("a value does not fit a machine integer");
  return trace;
}

}  // namespace pagoda::native
