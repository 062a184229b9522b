#pragma once

#include "rules/replies.hpp"

namespace pagoda::rules {

// Requires a move from `here` that reaches the target, by the arguments `choice`. Each plays a move on values
// that a binder selects, and one of them must have such values. Its words are
//   selection=k, of=L   one of the `selections_in` a claim
//   least, greatest     only that value, of a binder over one finite range
//   move=m
//   name0=n, plus0=c    the move's argument 0 is c more than the binder's name n; with no name, just c
void require_choices(Context& context, const Situation& here, const std::string& occasion,
                     const Target& target);

}  // namespace pagoda::rules
