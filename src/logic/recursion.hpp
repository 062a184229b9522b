#pragma once

#include "logic/term.hpp"

// How a goal tells of a function that is defined by recursion.
namespace pagoda::logic {

struct Recursion {
  Term call;  // the function of distinct variables, which the other parts read
  Term body;
  Term measure;
  Term domain;
};

// The call equals the body, at all values of the variables.
Term equation_of(const Recursion& recursion);

// Carries the four parts to the planner, as the arguments of a predicate of which nothing else is said. It
// may be true everywhere, so this can be assumed in any goal.
Term signpost_of(const Recursion& recursion);
// The parts of a signpost at these arguments of its function.
Recursion read_signpost(const Term& signpost, const Terms& arguments);
bool is_signpost(const Term& formula);

}  // namespace pagoda::logic
