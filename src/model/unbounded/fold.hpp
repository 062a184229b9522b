#pragma once

#include "model/machine.hpp"

// Binders over infinitely many integers, evaluated exactly. The integer points are cut into regions on
// which the body is a sum of polynomials times powers; anything else is Unsupported.
namespace pagoda::model::unbounded {

// Throws InputError for a sum that certainly diverges.
Value evaluate_fold(Machine& machine, const Expr& fold, const Moment& moment);

// Whether some values of the binders satisfy the condition, which may be absent.
bool is_satisfiable(Machine& machine, const std::vector<Binder>& binders, const ExprPtr& condition,
                    const Moment& moment);

}  // namespace pagoda::model::unbounded
