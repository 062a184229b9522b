#pragma once

#include "native/engine/traces.hpp"

namespace pagoda::native {

// Turns the marks that generated code sets into sightings. The interpreter confirms each play, and tells a
// fault from a machine integer that would not do.
class Watcher {
 public:
  Watcher(Context& context, Engine& engine, const std::vector<Layer>& layers,
          const std::vector<Watch>& watches);

  bool watches_states() const;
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
    std::vector<uint64_t> matches;                // for each watch
    std::vector<std::vector<uint64_t>> troubled;  // the least state, if any, with its fault mark
  };

  void count(size_t worker, const uint64_t* state, uint64_t marks);
  bool is_wanted(size_t watch, const uint64_t* state, bool cut_off, const Labelling* labelling) const;
  uint64_t take_matches(size_t watch);
  void confirm_trouble(size_t watch);
  std::optional<bool> verdict(size_t watch, const model::State& now, const model::State* next,
                              const model::Action* action);
  void require_layers() const;
  void finish_trace(size_t watch, Sighting& sighting);

  Context& context_;
  Engine& engine_;
  const std::vector<Layer>& layers_;
  const std::vector<Watch>& watches_;
  TraceBuilder traces_;
  std::vector<Counts> counts_;
};

}  // namespace pagoda::native
