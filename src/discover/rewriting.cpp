#include "discover/rewriting.hpp"

#include "elaborate/build.hpp"
#include "support/work.hpp"

namespace pagoda::discover {
namespace {

constexpr Work kRebuiltTerm = 0.3;

using Change = std::function<model::ExprPtr(const model::ExprPtr&)>;

model::Expr with_children(model::Expr expr, const Change& change) {
  for (model::ExprPtr& operand : expr.operands) operand = change(operand);
  for (model::Binder& binder : expr.binders)
    binder.domain = elaborate::with_parts(binder.domain, false, change);
  expr.domain = elaborate::with_parts(expr.domain, false, change);
  return expr;
}

}  // namespace

Term replaced(const Term& term, const Terms& old, const Terms& fresh) {
  if (!term) return {};
  spend(kRebuiltTerm);
  if (const auto found = std::ranges::find(old, term); found != old.end())
    return fresh[static_cast<size_t>(found - old.begin())];
  return elaborate::share(
      with_children(*term.expr(), [&](const Term& child) { return replaced(child, old, fresh).expr(); }));
}

Term primed(const Term& term) {
  if (!term) return {};
  model::Expr copy = with_children(*term.expr(), [](const Term& child) { return primed(child).expr(); });
  copy.primed = term.is(Op::variable) || term.is(Op::call) || term.is(Op::turn) || term.is(Op::stuck);
  return elaborate::share(std::move(copy));
}

}  // namespace pagoda::discover
