#pragma once

#include <functional>

#include "elaborate/build.hpp"
#include "model/spec.hpp"

// Expressions that no spec has written. Each carries its own text, for reports to quote.
namespace pagoda::parts {

using model::ExprPtr;
using model::Op;

Span span_of(std::string text);
std::string text_of(const ExprPtr& expr);
ExprPtr spelled(const ExprPtr& expr, std::string text);

ExprPtr numeral(const model::Number& value);
ExprPtr negated(const ExprPtr& condition);
// An infix operator. An int beside a real becomes one.
ExprPtr infix(const ExprPtr& left, Op op, const ExprPtr& right);
ExprPtr at_least(const ExprPtr& left, const ExprPtr& right);
ExprPtr both(const ExprPtr& first, const ExprPtr& second);  // either may be null
ExprPtr chosen(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise);

// With each outermost part for which `change` gives something replaced by that. A def with no arguments is
// written out if anything in it changes; other defs stay as they are.
using Change = std::function<ExprPtr(const ExprPtr&)>;
ExprPtr rewritten(const model::Spec& spec, const ExprPtr& expr, const Change& change);

// A copy of an expression with a binder may not stand inside that same binder, since they would share a slot.
bool has_binder(const ExprPtr& expr);

}  // namespace pagoda::parts
