#include "search/primed.hpp"

namespace pagoda::search {
namespace {

using model::Op;

model::DomainPtr primed_domain(const model::DomainPtr& domain) {
  if (!domain) return nullptr;
  auto copy = std::make_shared<model::Domain>(*domain);
  copy->low = primed(domain->low);
  copy->high = primed(domain->high);
  copy->collection = primed(domain->collection);
  copy->element = primed_domain(domain->element);
  for (model::ExprPtr& member : copy->members) member = primed(member);
  return copy;
}

}  // namespace

model::ExprPtr primed(const model::ExprPtr& expr) {
  if (!expr || expr->op == Op::start) return expr;
  auto copy = std::make_shared<model::Expr>(*expr);
  copy->primed =
      expr->op == Op::variable || expr->op == Op::call || expr->op == Op::turn || expr->op == Op::stuck;
  for (model::ExprPtr& operand : copy->operands) operand = primed(operand);
  for (model::Binder& binder : copy->binders) binder.domain = primed_domain(binder.domain);
  copy->domain = primed_domain(expr->domain);
  return copy;
}

model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity) {
  using model::Form;
  auto condition = std::make_shared<model::Expr>();
  const bool strict = form == Form::decreases || form == Form::increases;
  condition->op = form == Form::invariant ? Op::equal : strict ? Op::less : Op::less_equal;
  condition->operands = {quantity, primed(quantity)};
  if (form == Form::decreases || form == Form::nonincreasing) {
    std::swap(condition->operands[0], condition->operands[1]);
  }
  condition->span = quantity->span;
  return condition;
}

}  // namespace pagoda::search
