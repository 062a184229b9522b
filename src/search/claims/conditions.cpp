#include "search/claims/conditions.hpp"

#include <algorithm>

#include "model/inspect.hpp"

namespace pagoda::search {
namespace {

using model::Form;
using model::Op;

model::ExprPtr primed(const model::ExprPtr& expr);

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

// An expression with no primes, as read after the move.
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

Premise premise_in(const model::Spec& spec, const model::ExprPtr& expr) {
  if (expr->op == Op::implies) return {expr->operands[0], expr->operands[0]};
  if (expr->op == Op::call && expr->operands.empty() && !expr->primed &&
      !spec.definitions[expr->index].measure)
    return premise_in(spec, spec.definitions[expr->index].body);
  auto some = std::make_shared<model::Expr>(*expr);
  if (expr->op == Op::logical_and) {
    const Premise left = premise_in(spec, expr->operands[0]);
    const Premise right = premise_in(spec, expr->operands[1]);
    some->op = Op::logical_or;
    some->operands = {left.condition, right.condition};
    return left.condition && right.condition ? Premise{some, left.written} : Premise{};
  }
  const auto is_finite = [](const model::Binder& binder) { return model::is_finite(*binder.domain); };
  if (expr->op != Op::fold || expr->fold != model::Fold::forall ||
      !std::ranges::all_of(expr->binders, is_finite))
    return {};
  Premise inner = premise_in(spec, expr->operands[1]);
  const model::ExprPtr& where = expr->operands[0];
  if (!inner.condition && model::reads_of(spec, where).state()) inner = {where, where};
  some->fold = model::Fold::exists;
  some->operands[1] = inner.condition;
  return inner.condition ? Premise{some, inner.written} : Premise{};
}

}  // namespace

bool is_about_moves(Form form) {
  return form == Form::invariant || form == Form::decreases || form == Form::increases ||
         form == Form::nonincreasing || form == Form::nondecreasing || form == Form::step;
}

std::optional<bool> sought_truth(Form form) {
  if (form == Form::always) return false;
  return form == Form::never || form == Form::reachable ? std::optional(true) : std::nullopt;
}

Premise premise_of(const model::Spec& spec, const model::Claim& claim) {
  const bool asserts = claim.form == Form::initially || claim.form == Form::always ||
                       claim.form == Form::step || claim.form == Form::finally;
  return asserts ? premise_in(spec, claim.subject) : Premise{};
}

model::ExprPtr change_condition(model::Form form, const model::ExprPtr& quantity) {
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
