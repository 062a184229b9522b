#pragma once

#include "native/code/packing.hpp"
#include "native/digest.hpp"
#include "native/engine/cross_check.hpp"
#include "native/engine/watcher.hpp"

namespace pagoda::native {

// StateDigest::key_of, for packed states.
class StateKeys {
 public:
  StateKeys(const Program& program, const Packing& packing);
  uint64_t key_of(const uint64_t* state) const;

 private:
  // Neighbouring narrow cells, with the sum of their terms for each value of their bits.
  struct Group {
    Field field;
    std::vector<uint64_t> terms;
  };
  uint64_t term(size_t cell, int64_t value) const;

  const Cells& cells_;
  const Packing& packing_;
  uint64_t fixed_ = 0;
  std::vector<Group> groups_;
  std::vector<size_t> wide_;   // cells with too many values for a table
  std::vector<size_t> sizes_;  // of the bags and sequences
};

// One breadth-first search, layer by layer.
class Search {
 public:
  // Runs it, again whenever a choice of its plan proves wrong.
  static std::unique_ptr<Search> run(const Request& request, Plan plan, const Options& options,
                                     const Deadline& deadline);
  Search(const Request& request, std::shared_ptr<const Starts> starts, const Plan& plan,
         const Options& options, const Deadline& deadline);

  Request request;
  std::shared_ptr<const Starts> starts;
  Context context;
  std::unique_ptr<Engine> engine;
  std::vector<Layer> layers;
  std::unique_ptr<Labelling> labelling;  // if the plan is to solve
  Survey survey;

 private:
  void choose_engine();
  void explore();
  Survey::End walk();
  std::optional<Survey::End> step();
  uint64_t count_states(const Layer& layer, StateDigest& digest);
  void admit(Layer layer, uint64_t count, const StateDigest& digest, std::vector<Sighting> sightings);
  void release_old_layers();
  void solve();
  void spend_on(uint64_t states) const;
  std::vector<Sighting> blank_sightings() const;
  bool is_sighted() const;

  std::optional<Watcher> watcher_;
  std::optional<CrossCheck> cross_check_;
  std::optional<StateKeys> keys_;
  StateDigest digest_;
  double moves_a_state_ = 0;
  uint64_t kept_ = 0;    // bytes in the layers
  size_t released_ = 0;  // layers
};

}  // namespace pagoda::native
