#pragma once

#include "native/engine/context.hpp"

namespace pagoda::native {

// The states at one distance from the starts.
struct Layer {
  Level states;        // in the engine's own form
  uint64_t count = 0;  // of those
  Level cut_off = {};  // plain packed states
};

// The worth of each state of an exhausted search.
class Labelling {
 public:
  Labelling() = default;
  Labelling(const Labelling&) = delete;
  Labelling& operator=(const Labelling&) = delete;
  virtual ~Labelling() = default;

  // These take states within the windows, canonical where there are symmetries.
  virtual Worth worth(const uint64_t* state) const = 0;
  virtual Solved::Tally tally() = 0;
  virtual std::optional<Solved::Detail> detail(const uint64_t* state) = 0;  // none if it has no way to tell
  virtual bool has_details() const { return false; }
  // The distance, if labelling has found it in passing.
  virtual std::optional<uint64_t> known_distance(const uint64_t* /*state*/) const { return std::nullopt; }
  virtual ValueBounds value(const uint64_t* /*state*/) { throw Unsupported("this engine keeps no payoffs"); }
};

// A way to store states, and to get from one layer to the next.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual Layer start() = 0;
  // The states one move on that no earlier layer has. `marked` sees each batch that has marks.
  virtual Layer advance(const Layer& layer, const BatchVisitor& marked) = 0;
  // Visits the states within the windows, as Context::scan does.
  virtual void scan(const Layer& layer, const StatesVisitor& visit) = 0;

  // For the cross-check. `thinned` is a part of the layer with at least `count` states, or all of it, which
  // depends only on the layer's states and the seed.
  virtual Layer thinned(const Layer& layer, size_t count, uint64_t seed) const = 0;
  virtual Successors successors(const uint64_t* state) = 0;  // found as `advance` finds them
  virtual uint64_t time_for_a_state() const = 0;             // in nanoseconds, very roughly

  virtual std::vector<bool> moves_played() const = 0;
  virtual size_t record_words() const = 0;
  virtual std::string method() const = 0;
  virtual std::unique_ptr<Labelling> solve(const std::vector<Layer>& layers) = 0;
};

}  // namespace pagoda::native
