#include "solution/symbolic/terms.hpp"

#include <fmt/core.h>

#include "elaborate/build.hpp"
#include "model/inspect.hpp"
#include "support/work.hpp"

namespace pagoda::solution {
namespace {

using elaborate::bool_type, elaborate::int_type, elaborate::real_type;

bool is_real(const ExprPtr& expr) { return expr->type == real_type; }
bool is_value(const ExprPtr& expr, int64_t value) { return value_of(expr) == Number(value); }

// It is written with a minus in front.
bool is_negative(const ExprPtr& expr) {
  if (expr->op == Op::multiply) return is_negative(expr->operands[0]);
  return expr->op == Op::negate || (value_of(expr) && value_of(expr)->sign() < 0);
}

ExprPtr connected(Op op, const Exprs& conditions) {
  const bool is_and = op == Op::logical_and;
  Exprs kept;
  for (const ExprPtr& condition : conditions) {
    for (const ExprPtr& part : condition ? operands_of(op, condition) : Exprs()) {
      if (part->op != Op::literal) add_new(kept, part);
      if (part->op == Op::literal && is_true(part) != is_and) return part;
    }
  }
  return kept.empty() ? truth(is_and) : elaborate::make_joined(op, bool_type, kept, {});
}

std::string value_key(const model::Value& value) {
  if (!value.is_collection()) return value.number().text();
  std::string key = "[";
  for (const model::Value& each : value.items()) key += value_key(each) + ",";
  return key + "]";
}

void add_key(const ExprPtr& expr, std::vector<size_t>& bound, std::string& key) {
  spend(0.2);
  if (expr->op == Op::to_real) return add_key(expr->operands[0], bound, key);
  key += static_cast<char>('A' + static_cast<int>(expr->op));
  const auto place = std::ranges::find(bound, expr->index);
  if (expr->op == Op::literal) {
    key += value_key(expr->value);
  } else if (expr->op == Op::local && place != bound.end()) {
    key += "#" + std::to_string(place - bound.begin());
  } else if (expr->op <= Op::stuck) {
    key += fmt::format("{:05}{}", expr->index, expr->primed ? "'" : "");
  }
  if (expr->op == Op::fold) key += row_of(expr->fold).name;
  if (expr->domain) key += std::to_string(static_cast<int>(expr->domain->kind));
  for (const Binder& binder : expr->binders) {
    bound.push_back(binder.slot);
    key += fmt::format("{}{}", static_cast<int>(binder.domain->kind), binder.domain->high ? "." : ":");
  }
  key += '(';
  model::for_each_child(*expr, [&](const ExprPtr& child) { add_key(child, bound, key); });
  key += ')';
  bound.resize(bound.size() - expr->binders.size());
}

bool is_read(const ExprPtr& expr) {
  return expr->op == Op::variable || expr->op == Op::turn || expr->op == Op::stuck;
}

}  // namespace

ExprPtr literal(const Type& type, const model::Value& value) {
  return elaborate::make_literal(type, value, {});
}
ExprPtr number(const Number& value) { return literal(value.is_integer() ? int_type : real_type, value); }
ExprPtr truth(bool value) { return literal(bool_type, model::Value::boolean(value)); }
ExprPtr local(const Binder& binder) { return elaborate::make_local(binder, {}); }
ExprPtr member(const ExprPtr& value, const DomainPtr& domain) {
  return elaborate::make_member(value, domain, {});
}

ExprPtr variable(const model::Spec& spec, size_t index, Exprs subscripts) {
  return elaborate::make_reference(Op::variable, spec.variables[index].domain->type, index,
                                   std::move(subscripts), {});
}

ExprPtr apply(Op op, Exprs operands) {
  Type type = operands.back()->type;
  if (model::is_number(type) && std::ranges::any_of(operands, is_real)) type = real_type;
  const model::Sort gives = row_of(op).gives;
  if (gives == model::Sort::boolean) type = bool_type;
  if (gives == model::Sort::integer) type = int_type;
  if (gives == model::Sort::real) type = real_type;
  if (op == Op::item) type = *operands[0]->type.element;
  return elaborate::make(op, type, std::move(operands), {});
}

ExprPtr fold(Fold kind, Binders binders, ExprPtr where, ExprPtr body) {
  const Type type = kind == Fold::count ? int_type : body->type;
  return elaborate::make_fold(kind, type, std::move(binders), std::move(where), std::move(body), {});
}

ExprPtr operator+(const ExprPtr& a, const ExprPtr& b) {
  if (is_value(a, 0)) return b;
  if (is_value(b, 0)) return a;
  return is_negative(b) ? apply(Op::subtract, {a, -b}) : apply(Op::add, {a, b});
}

ExprPtr operator-(const ExprPtr& a, const ExprPtr& b) {
  if (is_value(b, 0)) return a;
  return is_value(a, 0) ? -b : apply(Op::subtract, {a, b});
}

ExprPtr operator-(const ExprPtr& a) {
  if (value_of(a)) return number(-*value_of(a));
  if (a->op == Op::multiply && (is_negative(a) || value_of(a->operands[0])))
    return -a->operands[0] * a->operands[1];
  return a->op == Op::negate ? a->operands[0] : apply(Op::negate, {a});
}

ExprPtr operator*(const ExprPtr& a, const ExprPtr& b) {
  if (is_value(a, 0) || is_value(b, 1)) return a;
  if (is_value(b, 0) || is_value(a, 1)) return b;
  if (is_value(a, -1)) return -b;
  return is_value(b, -1) ? -a : apply(Op::multiply, {a, b});
}

ExprPtr negation(const ExprPtr& condition) {
  const Exprs& parts = condition->operands;
  switch (condition->op) {
    case Op::literal: return truth(!is_true(condition));
    case Op::logical_not: return parts[0];
    case Op::logical_and: return any_of(mapped(parts, negation));
    case Op::logical_or: return all_of(mapped(parts, negation));
    case Op::implies: return all_of({parts[0], negation(parts[1])});
    case Op::less: return at_most(parts[1], parts[0]);
    case Op::less_equal: return less(parts[1], parts[0]);
    case Op::fold:
      return fold(condition->fold == Fold::forall ? Fold::exists : Fold::forall, condition->binders, parts[0],
                  negation(parts[1]));
    default: return apply(Op::logical_not, {condition});
  }
}

ExprPtr all_of(const Exprs& conditions) { return connected(Op::logical_and, conditions); }
ExprPtr any_of(const Exprs& conditions) { return connected(Op::logical_or, conditions); }

ExprPtr all_equal(const Exprs& a, const Exprs& b) {
  Exprs equalities;
  for (size_t i = 0; i < a.size(); ++i) equalities.push_back(equal(a[i], b[i]));
  return all_of(equalities);
}

ExprPtr implies(const ExprPtr& a, const ExprPtr& b) {
  if (a->op == Op::literal || b->op == Op::literal) return any_of({negation(a), b});
  return apply(Op::implies, {a, b});
}

ExprPtr choice(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise) {
  if (condition->op == Op::literal) return is_true(condition) ? then : otherwise;
  if (same(then, otherwise)) return then;
  if (then->type == bool_type && then->op == Op::literal)
    return is_true(then) ? any_of({condition, otherwise}) : all_of({negation(condition), otherwise});
  if (then->type == bool_type && otherwise->op == Op::literal)
    return is_true(otherwise) ? implies(condition, then) : all_of({condition, then});
  return apply(Op::conditional, {condition, then, otherwise});
}

bool is_true(const ExprPtr& expr) {
  return expr->op == Op::literal && expr->type == bool_type && expr->value.truth();
}
bool is_false(const ExprPtr& expr) {
  return expr->op == Op::literal && expr->type == bool_type && !expr->value.truth();
}

std::optional<Number> value_of(const ExprPtr& expr) {
  if (expr->op == Op::to_real) return value_of(expr->operands[0]);
  if (expr->op != Op::literal || !model::is_number(expr->type)) return std::nullopt;
  return expr->value.number();
}

bool is_fold(const ExprPtr& expr, Fold kind) { return expr->op == Op::fold && expr->fold == kind; }
bool is_total(const ExprPtr& expr) { return is_fold(expr, Fold::sum) || is_fold(expr, Fold::count); }
bool is_extreme(const ExprPtr& expr) { return is_fold(expr, Fold::minimum) || is_fold(expr, Fold::maximum); }

ExprPtr term_of(const ExprPtr& total) {
  const Exprs& parts = total->operands;
  if (total->fold == Fold::count) return apply(Op::to_int, {all_of(parts)});
  return choice(parts[0], parts[1], number(0));
}

ExprPtr within(const Binders& binders, const Exprs& values) {
  Exprs conditions;
  for (size_t i = 0; i < binders.size(); ++i) conditions.push_back(member(values[i], binders[i].domain));
  const Substitution given = binding(binders, values);
  return rewritten(all_of(conditions), [&](const ExprPtr& part) {
    return part->op == Op::local && given.contains(part->index) ? given.at(part->index) : nullptr;
  });
}

Exprs operands_of(Op op, const ExprPtr& expr) {
  if (expr->op != op) return {expr};
  Exprs all;
  for (const ExprPtr& operand : expr->operands) append(all, operands_of(op, operand));
  return all;
}

Exprs summands(const ExprPtr& expr) {
  if (expr->op != Op::add && expr->op != Op::subtract && expr->op != Op::negate) return {expr};
  Exprs terms = expr->op == Op::negate ? Exprs() : summands(expr->operands[0]);
  for (const ExprPtr& term : summands(expr->operands.back()))
    terms.push_back(expr->op == Op::add ? term : -term);
  return terms;
}

ExprPtr sum_of(const Exprs& terms) {
  ExprPtr sum = number(0);
  for (const ExprPtr& term : terms) sum = sum + term;
  return sum;
}

std::string key_of(const ExprPtr& expr) {
  std::vector<size_t> bound;
  std::string key;
  add_key(expr, bound, key);
  return key;
}

bool add_new(Exprs& exprs, const ExprPtr& expr) {
  const auto is_same = [&](const ExprPtr& other) { return other->op == expr->op && same(other, expr); };
  if (std::ranges::any_of(exprs, is_same)) return false;
  exprs.push_back(expr);
  return true;
}

size_t size_of(const ExprPtr& expr) {
  size_t size = 0;
  contains(expr, [&](const ExprPtr&) { return ++size == 0; });
  return size;
}

bool contains(const ExprPtr& expr, const Test& test) {
  spend(0.05);
  bool found = test(expr);
  model::for_each_child(*expr, [&](const ExprPtr& child) { found = found || contains(child, test); });
  return found;
}

bool contains(const ExprPtr& expr, Op op) {
  return contains(expr, [&](const ExprPtr& part) { return part->op == op; });
}

bool reads(const ExprPtr& expr, const Binders& binders) {
  return contains(expr, [&](const ExprPtr& part) {
    return part->op == Op::local && std::ranges::find(binders, part->index, &Binder::slot) != binders.end();
  });
}

bool reads_state(const ExprPtr& expr) {
  if (expr->op == Op::start) return false;
  bool found = is_read(expr);
  model::for_each_child(*expr, [&](const ExprPtr& child) { found = found || reads_state(child); });
  return found;
}

Exprs parts_of(const ExprPtr& expr, const Test& test, bool deep) {
  Exprs found;
  const std::function<void(const ExprPtr&)> visit = [&](const ExprPtr& part) {
    if (test(part)) add_new(found, part);
    if (part->op != Op::start && (deep || part->binders.empty())) model::for_each_child(*part, visit);
  };
  visit(expr);
  return found;
}

ExprPtr with_children(const ExprPtr& expr, const Rewrite& change) {
  spend(0.5);
  if (expr->operands.empty()) return expr;
  Expr copy = *expr;
  for (Binder& binder : copy.binders) binder.domain = elaborate::with_parts(binder.domain, false, change);
  copy.domain = elaborate::with_parts(copy.domain, false, change);
  // A fold that a rule of proof has made may have no condition.
  for (ExprPtr& operand : copy.operands) operand = operand ? change(operand) : truth(true);
  return elaborate::share(std::move(copy));
}

ExprPtr rewritten(const ExprPtr& expr, const Rewrite& change) {
  if (const ExprPtr changed = change(expr)) return changed;
  return with_children(expr, [&](const ExprPtr& child) { return rewritten(child, change); });
}

ExprPtr replaced(const ExprPtr& expr, const ExprPtr& part, const ExprPtr& by) {
  return rewritten(expr, [&](const ExprPtr& each) -> ExprPtr {
    if (each->op == part->op && same(each, part)) return by;
    return each->op == Op::start ? each : nullptr;
  });
}

ExprPtr primed(const ExprPtr& expr, bool is_primed) {
  if (expr->op == Op::start) return expr;
  Expr copy = *with_children(expr, [&](const ExprPtr& child) { return primed(child, is_primed); });
  if (is_read(expr)) copy.primed = is_primed;
  return elaborate::share(std::move(copy));
}

Substitution binding(const Binders& binders, const Exprs& values) {
  Substitution given;
  for (size_t i = 0; i < binders.size() && i < values.size(); ++i) given[binders[i].slot] = values[i];
  return given;
}

}  // namespace pagoda::solution
