#pragma once

#include "native/lower/lowerer.hpp"

namespace pagoda::native {

// The values that a search tries for a move's argument, each once.
struct Offer {
  Choices choices;
  Id open = Circuit::no;  // whether a window leaves a value out
};

Offer lower_argument(Lowerer& lowerer, const model::Domain& domain, const model::Reach& reach);

}  // namespace pagoda::native
