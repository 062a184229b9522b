#pragma once

#include "rules/context.hpp"

namespace pagoda::rules {

// How the real state is to resemble the imagined one when a strategy is stolen: as the claim's hint says, or
// else the argument `like`. The rule is sound for any relation, so a poor guess here only fails to prove.
Encoded likeness(Context& context, const StatePtr& real, const StatePtr& imagined);
bool is_plain_likeness(const Context& context);  // it says that all variables are equal

}  // namespace pagoda::rules
