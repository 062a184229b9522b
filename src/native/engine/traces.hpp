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

}  // namespace pagoda::native
