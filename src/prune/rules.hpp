#pragma once

#include "native/code/packing.hpp"

namespace pagoda::prune {

// One instance as circuits, with the expressions that a board asks about as its probes. It refers to itself.
struct Rules {
  Rules(const native::Game& game, const native::Starts& starts, const std::vector<model::ExprPtr>& probes,
        const native::Guess& guess, const native::Options& options);

  const model::Spec& spec() const { return program.interpreter.spec(); }

  native::Program program;
  const native::Packing packing;
};

}  // namespace pagoda::prune
