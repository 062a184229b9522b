#pragma once

#include "model/spec.hpp"

// What can be ruled out by the look of an expression. A shortcut may skip an evaluation only if these allow
// it.
namespace pagoda::model {

// False only if it has a value wherever it is evaluated: in any instance, with the variables and `bound` in
// their domains.
bool may_fault(const Spec& spec, const ExprPtr& expr, const std::vector<Binder>& bound = {});
// The same of all its bounds and members.
bool may_fault(const Spec& spec, const Domain& domain, const std::vector<Binder>& bound = {});
// The same before the parameters are known to make an instance, when a constant may yet fault.
bool may_fault_early(const Spec& spec, const ExprPtr& expr);

// False only if the domain has some value in it wherever it does not fault.
bool may_be_empty(const Spec& spec, const Domain& domain, const std::vector<Binder>& bound);

}  // namespace pagoda::model
