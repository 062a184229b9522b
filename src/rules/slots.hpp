#pragma once

#include "rules/context.hpp"
#include "rules/order.hpp"

namespace pagoda::rules {

// A bag or a sequence as a part of a measure. The argument `rising` negates its items.
Slots slots_of(Context& context, const model::Expr& collection, const encode::Frame& frame);

// What reads and faults as this part of a measure does, and can be encoded. Mostly the part itself.
model::ExprPtr stand_in_for(const model::ExprPtr& part);

}  // namespace pagoda::rules
