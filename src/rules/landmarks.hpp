#pragma once

#include <string>

#include "model/spec.hpp"

// What a claim speaks of that may show the way to a goal. A rule's arguments name these by their places, and
// it is sound whichever they are. None reads a local name or a prime.
namespace pagoda::rules {

struct Quantity {
  model::ExprPtr expr;  // an int
  std::string text;
};
// The claim's own `by` is first, if it is one int.
std::vector<Quantity> quantities_in(const model::Spec& spec, const model::Claim& claim);

// The values of a binder's names for which its `where` holds, and its body is `truth`.
struct Selection {
  model::ExprPtr fold;
  bool truth = true;
};
std::vector<Selection> selections_in(const model::Spec& spec, const model::Claim& claim);
bool has_extremes(const model::Expr& fold);  // it is over one finite range

}  // namespace pagoda::rules
