#include "parts/formula.hpp"

#include <fmt/core.h>

#include "model/describe.hpp"
#include "model/inspect.hpp"
#include "support/parentheses.hpp"

namespace pagoda::parts {
namespace {

using elaborate::beside, elaborate::bool_type, elaborate::int_type, elaborate::make;

std::string operand_text(const ExprPtr& operand, Op op) {
  const model::OpRow& inner = row_of(operand->op);
  const bool is_loose =
      operand->op == Op::conditional || operand->op == Op::member || operand->op == Op::logical_not ||
      (inner.notation == model::OpRow::Notation::infix && inner.precedence <= row_of(op).precedence);
  return is_loose && !is_in_parentheses(text_of(operand)) ? "(" + text_of(operand) + ")" : text_of(operand);
}

}  // namespace

Span span_of(std::string text) {
  const size_t size = text.size();
  return {std::make_shared<const Source>(Source{"(a part of a claim)", std::move(text)}), 0, size};
}

std::string text_of(const ExprPtr& expr) { return model::quote(expr->span); }

ExprPtr spelled(const ExprPtr& expr, std::string text) {
  return elaborate::respanned(expr, span_of(std::move(text)));
}

ExprPtr numeral(const model::Number& value) {
  return elaborate::make_literal(int_type, value, span_of(value.text()));
}

ExprPtr negated(const ExprPtr& condition) {
  return make(Op::logical_not, bool_type, {condition}, span_of("not " + operand_text(condition, Op::add)));
}

ExprPtr infix(const ExprPtr& left, Op op, const ExprPtr& right) {
  const ExprPtr first = beside(left, right);
  return make(
      op, op == Op::add || op == Op::subtract ? first->type : bool_type, {first, beside(right, left)},
      span_of(fmt::format("{} {} {}", operand_text(left, op), row_of(op).spelling, operand_text(right, op))));
}

ExprPtr at_least(const ExprPtr& left, const ExprPtr& right) {
  return spelled(infix(right, Op::less_equal, left),
                 operand_text(left, Op::less_equal) + " >= " + operand_text(right, Op::less_equal));
}

ExprPtr both(const ExprPtr& first, const ExprPtr& second) {
  if (!first || !second) return first ? first : second;
  return infix(first, Op::logical_and, second);
}

ExprPtr chosen(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise) {
  const ExprPtr first = beside(then, otherwise);
  return make(
      Op::conditional, first->type, {condition, first, beside(otherwise, then)},
      span_of(fmt::format("if {} then {} else {}", text_of(condition), text_of(then), text_of(otherwise))));
}

ExprPtr rewritten(const model::Spec& spec, const ExprPtr& expr, const Change& change) {
  if (!expr) return expr;
  if (ExprPtr changed = change(expr)) return changed;
  bool differs = false;
  const auto rewrite = [&](const ExprPtr& part) {
    ExprPtr result = rewritten(spec, part, change);
    differs = differs || result != part;
    return result;
  };
  if (expr->op == Op::call && expr->operands.empty() && !expr->primed &&
      !spec.definitions[expr->index].measure) {
    const ExprPtr body = rewrite(spec.definitions[expr->index].body);
    return differs ? body : expr;
  }
  model::Expr copy = *expr;
  for (ExprPtr& operand : copy.operands) operand = rewrite(operand);
  for (model::Binder& binder : copy.binders)
    binder.domain = elaborate::with_parts(binder.domain, false, rewrite);
  copy.domain = elaborate::with_parts(copy.domain, false, rewrite);
  return differs ? elaborate::share(std::move(copy)) : expr;
}

bool has_binder(const ExprPtr& expr) {
  bool found = !expr->binders.empty();
  model::for_each_child(*expr, [&](const ExprPtr& child) { found = found || has_binder(child); });
  return found;
}

}  // namespace pagoda::parts
