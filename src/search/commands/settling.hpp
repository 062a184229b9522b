#pragma once

#include "search/engine/instance_search.hpp"

namespace pagoda::search {

// Searches an instance in ever larger stages, and wider windows, until a question about it is settled.
class Settling {
 public:
  // How much one search has told.
  enum class Told {
    nothing,  // so an earlier result stands
    little,
    answer,     // but not for every move
    all_moves,  // and what remains to learn is only about other states
    everything,
  };
  struct Attempt {
    Covered covered;
    Told told = Told::nothing;
    std::function<void()> keep = {};  // makes it the result
  };

  // Tries to answer with no graph, for an instance with no windows that begins at the position if there is
  // one.
  using Bypass = std::function<bool(const model::InstancePtr&)>;

  // `position` stands in for the starts.
  Settling(model::InstancePtr instance, std::optional<model::State> position, const Options& options,
           Deadline deadline);

  // Runs one of the two for each stage. `compiled` may give none, to leave the stage to the interpreter.
  evidence::Exploration run(
      const std::function<Attempt(InstanceSearch&)>& interpreted,
      const std::function<std::optional<Attempt>(InstanceSearch&, const native::Request&)>& compiled,
      uint64_t most_boundless_states, Bypass bypass = {});

  static constexpr uint64_t kFirstStates = 4096;
  static constexpr uint64_t kManyStates = uint64_t{1} << 21;

 private:
  model::InstancePtr instance_from_position() const;
  bool is_enough(const Stage& stage, uint64_t most_boundless_states) const;
  bool try_stage(const Stage& stage, const Deadline& deadline, bool is_extra);
  bool try_bypass(const Bypass& bypass);
  void widen();
  evidence::Exploration exploration();

  model::InstancePtr instance_;
  std::optional<model::State> position_;
  SearchContext context_;
  Deadline deadline_;
  EngineHistory history_;
  std::function<Attempt(InstanceSearch&)> attempt_;
  Covered covered_;  // by the search whose result is kept
  Told told_ = Told::nothing;
  bool is_bypassed_ = false;
  int64_t widening_ = 0;
  std::optional<Stop> stopped_;  // a later search, by time or memory
  std::optional<evidence::Finding> fault_;
};

}  // namespace pagoda::search
