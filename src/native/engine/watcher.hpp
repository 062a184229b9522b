#pragma once

#include "native/engine/engine.hpp"

namespace pagoda::native {

// Rebuilds shortest plays from the layers, which hold no parents. Going back, it finds the states of each
// layer that lead to a goal. Going forward among those, the interpreter takes the first start and the first
// move each time.
class TraceBuilder {
 public:
  TraceBuilder(Context& context, Engine& engine, const std::vector<Layer>& layers)
      : context_(context), engine_(engine), layers_(layers) {}

  using Goal = std::function<bool(const uint64_t* state, uint64_t marks, bool cut_off)>;
  // To a state at that depth that is a goal, given the marks from `inspect`, of which it has some.
  evidence::Trace to_state(size_t depth, const Goal& is_goal);
  // To one that gets one of these marks from `expand`.
  evidence::Trace to_source(size_t depth, uint64_t marks);

 private:
  std::vector<LeastStates> collectors(size_t most) const;
  evidence::Trace to_any(size_t depth, std::vector<LeastStates> goals);
  std::vector<LeastStates> parents(size_t depth, const LeastStates& children, size_t most);
  bool is_among(const model::State& state, const LeastStates& states) const;

  Context& context_;
  Engine& engine_;
  const std::vector<Layer>& layers_;
};

// Turns the marks that generated code sets into sightings. The interpreter confirms each play.
class Watcher {
 public:
  Watcher(Context& context, Engine& engine, const std::vector<Layer>& layers,
          const std::vector<Watch>& watches);

  bool watches_states() const { return !std::ranges::all_of(watches_, &Watch::on_moves); }
  // With a labelling, the watches' `worths` apply.
  void watch_states(size_t depth, const Labelling* labelling, std::vector<Sighting>& sightings);

  // Workers call `note` while a layer is expanded. `noted` gives all its marks together, and then
  // `watch_moves` finishes with them.
  void note(size_t worker, const Batch& batch);
  uint64_t noted() const;
  void watch_moves(size_t depth, std::vector<Sighting>& sightings);

  evidence::Trace fault_trace(size_t depth);

  bool can_trace = true;  // all layers so far are kept

 private:
  struct alignas(64) Counts {
    uint64_t marks = 0;
    std::vector<uint64_t> matches;  // for each watch
  };

  void count(size_t worker, const uint64_t* state, uint64_t marks);
  uint64_t wanted(uint64_t marks, const uint64_t* state, bool cut_off, const Labelling* labelling) const;
  uint64_t take_matches(size_t watch);
  void require_layers() const;
  void find_plays(size_t watch, Sighting& sighting, const std::function<evidence::Trace(uint64_t)>& play_to);
  uint64_t confirm(evidence::Trace& trace, bool on_moves, uint64_t marks);

  Context& context_;
  Engine& engine_;
  const std::vector<Layer>& layers_;
  const std::vector<Watch>& watches_;
  TraceBuilder traces_;
  std::vector<Counts> counts_;
};

// Whether the watch has seen what ends a search.
bool is_over(const Watch& watch, const Sighting& sighting);

}  // namespace pagoda::native
