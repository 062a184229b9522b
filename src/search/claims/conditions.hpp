#pragma once

#include "model/spec.hpp"

namespace pagoda::search {

bool is_about_moves(model::Form form);
// What the subject is at the end of a play that settles the claim; none if no one play can.
std::optional<bool> sought_truth(model::Form form);
// The condition on a move that an invariant or a monovariant states.
model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity);

// A claim says nothing of a state or a move where its premise is false.
struct Premise {
  model::ExprPtr condition;  // null if it has none
  model::ExprPtr written;    // the first part of it, as the spec has it
};
// From `->` and the `where` of a finite `forall`, through `and` and defs.
Premise premise_of(const model::Spec& spec, const model::Claim& claim);

}  // namespace pagoda::search
