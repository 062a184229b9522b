#include "elaborate/typing.hpp"

#include <fmt/core.h>

#include "elaborate/scope.hpp"
#include "model/describe.hpp"
#include "model/faults.hpp"

namespace pagoda::elaborate {
namespace {

bool has_division(const Expr& expr) {
  return expr.op == Op::divide || std::ranges::any_of(expr.operands, [](const ExprPtr& operand) {
           return operand->type == real_type && has_division(*operand);
         });
}

std::string conversion_help(const Expr& expr, const Type& wanted) {
  if (expr.type == real_type && wanted == int_type) {
    return has_division(expr) ? "`/` is exact and gives a real; write `//` to divide ints"
                              : "write `floor(...)` to round down";
  }
  if (expr.type == bool_type && is_number(wanted)) return "`int(P)` is 1 where P holds and 0 elsewhere";
  if (is_number(expr.type) && wanted == bool_type) {
    return expr.op == Op::literal ? "a bool is `true` or `false`" : "compare it, as in `... != 0`";
  }
  if (expr.type.is_collection() && wanted.is_collection() && expr.type.kind != wanted.kind) {
    return "a bag is written `{a, b}` and a sequence `[a, b]`";
  }
  return "";
}

}  // namespace

Binder Typing::fresh_binder(const std::string& name, DomainPtr domain) {
  return {name, spec_.slot_count++, std::move(domain)};
}

// Discovery writes expressions out again, so no two lets have one name.
Binder Typing::fresh_let(const ExprPtr& value) {
  Binder let = fresh_binder("given_" + std::to_string(spec_.slot_count),
                            set_domain(value->type, {value}, value->span));
  let.is_let = true;
  return let;
}

std::string Typing::a(const Type& type) const {
  const std::string name = model::describe(spec_, type);
  return (std::string_view("aeioAEIO").find(name[0]) == std::string_view::npos ? "a " : "an ") + name;
}

std::optional<size_t> Typing::namesake(size_t member, const Type& from, const Type& to) const {
  if (!match_members_by_name || from.kind != Type::Kind::enumeration || to.kind != from.kind)
    return std::nullopt;
  const std::vector<std::string>& members = spec_.enumerations[to.enumeration].members;
  const auto found = std::ranges::find(members, spec_.enumerations[from.enumeration].members[member]);
  if (found == members.end()) return std::nullopt;
  return static_cast<size_t>(found - members.begin());
}

bool Typing::widens(const Type& from, const Type& to) const {
  if (from == to || (from == int_type && to == real_type)) return true;
  if (from.is_collection()) return from.kind == to.kind && widens(*from.element, *to.element);
  if (from.kind != Type::Kind::enumeration) return false;
  for (size_t member = 0; member < spec_.enumerations[from.enumeration].members.size(); ++member) {
    if (!namesake(member, from, to)) return false;
  }
  return true;
}

bool Typing::fits(const ExprPtr& expr, const Type& type) const {
  if (widens(expr->type, type)) return true;
  if (expr->op == Op::literal && expr->type.kind == Type::Kind::enumeration)
    return namesake(expr->value.ordinal(), expr->type, type).has_value();
  // `{}` and `[]` take whatever element type is wanted.
  return expr->op == Op::collection && expr->type.kind == type.kind &&
         std::ranges::all_of(expr->operands, [&](const ExprPtr& item) { return fits(item, *type.element); });
}

ExprPtr Typing::convert(const ExprPtr& expr, const Type& type) {
  if (expr->type == type) return expr;
  if (!fits(expr, type)) mismatch(expr, a(type), type);
  if (type.is_collection()) return convert_items(expr, type);
  if (type.kind == Type::Kind::enumeration) return convert_members(expr, type);
  if (expr->op == Op::literal) return make_literal(type, expr->value, expr->span);
  return make(Op::to_real, type, {expr}, expr->span);
}

ExprPtr Typing::convert_members(const ExprPtr& expr, const Type& type) {
  const Span& span = expr->span;
  const auto image = [&](size_t member) {
    return make_literal(type, static_cast<int64_t>(namesake(member, expr->type, type).value_or(0)), span);
  };
  if (expr->op == Op::literal) return image(expr->value.ordinal());
  ExprPtr result = image(0);
  // With one member there is nothing to test, but a fault still counts.
  if (spec_.enumerations[expr->type.enumeration].members.size() == 1 && model::may_fault(spec_, expr))
    return make_after({fresh_let(expr)}, result);
  for (size_t member = 1; member < spec_.enumerations[expr->type.enumeration].members.size(); ++member) {
    const ExprPtr literal = make_literal(expr->type, static_cast<int64_t>(member), span);
    result = make(Op::conditional, type,
                  {make(Op::equal, bool_type, {expr, literal}, span), image(member), result}, span);
  }
  return result;
}

ExprPtr Typing::convert_items(const ExprPtr& expr, const Type& type) {
  Expr result = *expr;
  result.type = type;
  if (expr->op == Op::collection) {
    for (ExprPtr& item : result.operands) item = convert(item, *type.element);
    return share(std::move(result));
  }
  if (expr->op == Op::fold) {
    result.operands[1] = convert(result.operands[1], *type.element);
    return share(std::move(result));
  }
  const Binder item = fresh_binder("item", items_domain(expr));
  return make_fold(Fold::collect, type, {item}, nullptr, convert(make_local(item, expr->span), *type.element),
                   expr->span);
}

Type Typing::unify(std::vector<ExprPtr>& list) {
  ExprPtr widest = list[0];
  for (const ExprPtr& expr : list) {
    if (!fits(expr, widest->type) && fits(widest, expr->type)) widest = expr;
  }
  for (ExprPtr& expr : list) expr = convert(expr, widest->type);
  return widest->type;
}

const ExprPtr& Typing::number(const ExprPtr& expr) const {
  if (!is_number(expr->type)) mismatch(expr, "a number", int_type);
  return expr;
}

ExprPtr Typing::as(const ExprPtr& expr, model::Sort sort) {
  switch (sort) {
    case model::Sort::boolean: return convert(expr, bool_type);
    case model::Sort::integer: return convert(expr, int_type);
    case model::Sort::real: return convert(expr, real_type);
    case model::Sort::number: return number(expr);
    case model::Sort::collection:
      if (!expr->type.is_collection()) mismatch(expr, "a bag or a sequence", expr->type);
      break;
    case model::Sort::special:
    case model::Sort::any: break;
  }
  return expr;
}

void Typing::mismatch(const ExprPtr& expr, const std::string& wanted, const Type& like) const {
  fail(expr->span, fmt::format("expected {}, but this is {}", wanted, a(expr->type)),
       conversion_help(*expr, like));
}

}  // namespace pagoda::elaborate
