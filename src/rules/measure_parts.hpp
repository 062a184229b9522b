#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

struct MeasurePart {
  model::ExprPtr expr;
  std::string text;
};

// The quantity of a monovariant, or those that a `step` compares with their values after the move, each
// negated if it rises. For another form, its own `by`.
std::vector<MeasurePart> parts_offered_by(const model::Spec& spec, const model::Claim& lemma);

// The claim's `by`, unless the arguments name other parts. Any expression will do for soundness.
//   measure=L   the parts that the lemma L offers
//   items=V     the items or cells of the variable V, as a bag
//   row=V       the same, as a sequence
std::vector<MeasurePart> measure_parts(const Context& context);

}  // namespace pagoda::rules
