#pragma once

#include "solution/document.hpp"
#include "solution/symbolic/algebra.hpp"

// Expressions as a book would print them.
namespace pagoda::solution {

// `named` has the binders around the expression that the spec declares. With `in_full`, it is written out
// even if it has a name.
Math math_of(const Algebra& algebra, const ExprPtr& expr, const Binders& named = {}, bool in_full = false);
Math math_of(const Algebra& algebra, const Domain& domain, const Binders& named = {});
// As in "x, y ∈ ℤ" or "1 ≤ i ≤ N".
Math ranges_of(const Algebra& algebra, const Binders& binders, const Binders& named = {});
Math name_math(const std::string& name);
Math call_math(const std::string& name, const std::vector<Math>& arguments);

}  // namespace pagoda::solution
