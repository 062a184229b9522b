#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

struct MeasurePart {
  model::ExprPtr expr;
  std::string text;
};

// The claim's `by`, unless the arguments name other parts. Any expression will do for soundness.
//   measure=L   the quantity of the monovariant L, negated if it rises; or else L's own `by`
//   items=V     the items or cells of the variable V, as a bag
//   row=V       the same, as a sequence
std::vector<MeasurePart> measure_parts(const Context& context);

}  // namespace pagoda::rules
