#include "elaborate/build.hpp"

#include <span>

namespace pagoda::elaborate {
namespace {

constexpr size_t longest_plain_chain = 32;

Span covering(const Span& first, const Span& last, const Span& whole) {
  const bool inside = first.source == whole.source && last.source == whole.source &&
                      whole.begin <= first.begin && first.begin <= last.end && last.end <= whole.end;
  return inside ? Span{whole.source, first.begin, last.end} : whole;
}

ExprPtr joined(Op op, const Type& type, std::span<const ExprPtr> terms, const Span& whole, bool outermost) {
  if (terms.size() == 1) return terms[0];
  const size_t left = terms.size() > longest_plain_chain ? terms.size() / 2 : terms.size() - 1;
  return make(op, type,
              {joined(op, type, terms.first(left), whole, false),
               joined(op, type, terms.subspan(left), whole, false)},
              outermost ? whole : covering(terms.front()->span, terms.back()->span, whole));
}

}  // namespace

Type collection_type(Type::Kind kind, const Type& element) {
  return {kind, 0, std::make_shared<const Type>(element)};
}

ExprPtr share(Expr expr) { return std::make_shared<const Expr>(std::move(expr)); }
DomainPtr share(Domain domain) { return std::make_shared<const Domain>(std::move(domain)); }

ExprPtr make(Op op, const Type& type, std::vector<ExprPtr> operands, const Span& span) {
  return make_reference(op, type, 0, std::move(operands), span);
}

ExprPtr make_literal(const Type& type, model::Value value, const Span& span) {
  return share(Expr{.type = type, .value = std::move(value), .span = span});
}

ExprPtr make_reference(Op op, const Type& type, size_t index, std::vector<ExprPtr> operands,
                       const Span& span) {
  return share(Expr{.op = op, .type = type, .operands = std::move(operands), .index = index, .span = span});
}

ExprPtr make_local(const Binder& binder, const Span& span) {
  return make_reference(Op::local, binder.domain->type, binder.slot, {}, span);
}

ExprPtr make_member(ExprPtr value, DomainPtr domain, const Span& span) {
  return share(Expr{.op = Op::member,
                    .type = bool_type,
                    .operands = {std::move(value)},
                    .domain = std::move(domain),
                    .span = span});
}

ExprPtr make_fold(Fold fold, const Type& type, std::vector<Binder> binders, ExprPtr where, ExprPtr body,
                  const Span& span) {
  if (!where) where = make_literal(bool_type, 1, span);
  Expr expr = *make(Op::fold, type, {std::move(where), std::move(body)}, span);
  expr.fold = fold;
  expr.binders = std::move(binders);
  return share(std::move(expr));
}

ExprPtr make_after(const std::vector<Binder>& lets, const ExprPtr& body) {
  if (lets.empty()) return body;
  const Span& span = body->span;
  const ExprPtr evaluated =
      make_fold(Fold::forall, bool_type, lets, nullptr, make_literal(bool_type, 1, span), span);
  if (body->type == bool_type) return conjoin({evaluated, body}, span);
  return make(Op::conditional, body->type, {evaluated, body, body}, span);
}

ExprPtr make_joined(Op op, const Type& type, const std::vector<ExprPtr>& terms, const Span& span) {
  return joined(op, type, terms, span, true);
}

ExprPtr make_offset(const ExprPtr& integer, int64_t offset) {
  if (offset == 0) return integer;
  const Span& span = integer->span;
  if (integer->op == Op::literal) return make_literal(int_type, integer->value.number() + offset, span);
  return make(offset > 0 ? Op::add : Op::subtract, int_type,
              {integer, make_literal(int_type, offset > 0 ? offset : -offset, span)}, span);
}

ExprPtr beside(const ExprPtr& expr, const ExprPtr& other) {
  return expr->type == int_type && other->type == real_type ? make(Op::to_real, real_type, {expr}, expr->span)
                                                            : expr;
}

ExprPtr respanned(const ExprPtr& expr, const Span& span) {
  Expr moved = *expr;
  moved.span = span;
  return share(std::move(moved));
}

bool never_faults(const ExprPtr& expr) {
  using enum Op;
  // What sugar is written out as hangs on this list, and the digests of certificates with it.
  constexpr std::array plain = {literal,    parameter,   local,    logical_not, logical_and,
                                logical_or, conditional, equal,    less,        less_equal,
                                negate,     add,         subtract, multiply,    absolute,
                                minimum,    maximum,     to_int,   to_real,     size};
  if (!expr) return true;
  if (expr->op == parameter || expr->op == constant || expr->op == variable) return expr->operands.empty();
  return is_in(expr->op, plain) && std::ranges::all_of(expr->operands, never_faults);
}

DomainPtr whole_domain(const Type& type, const Span& span) {
  if (type.is_collection()) return collections_domain(type.kind, whole_domain(*type.element, span), span);
  return share(Domain{.type = type, .span = span});
}

DomainPtr collections_domain(Type::Kind kind, DomainPtr element, const Span& span) {
  const Type type = collection_type(kind, element->type);
  return share(
      Domain{.kind = Domain::Kind::collections, .type = type, .element = std::move(element), .span = span});
}

DomainPtr range_domain(ExprPtr low, ExprPtr high, const Span& span) {
  return share(Domain{.kind = Domain::Kind::range,
                      .type = int_type,
                      .low = std::move(low),
                      .high = std::move(high),
                      .span = span});
}

DomainPtr set_domain(const Type& type, std::vector<ExprPtr> members, const Span& span) {
  return share(Domain{.kind = Domain::Kind::set, .type = type, .members = std::move(members), .span = span});
}

DomainPtr items_domain(ExprPtr collection) {
  Domain domain{.kind = Domain::Kind::items, .type = *collection->type.element, .span = collection->span};
  domain.collection = std::move(collection);
  return share(std::move(domain));
}

DomainPtr without_windows(const DomainPtr& domain) {
  if (!domain || (!domain->window && !domain->element)) return domain;
  Domain plain = *domain;
  plain.window = nullptr;
  plain.element = without_windows(plain.element);
  return share(std::move(plain));
}

DomainPtr with_parts(const DomainPtr& domain, bool in_windows,
                     const std::function<ExprPtr(const ExprPtr&)>& change) {
  if (!domain) return domain;
  Domain changed = *domain;
  for (ExprPtr* part : {&changed.low, &changed.high, &changed.collection}) {
    if (*part) *part = change(*part);
  }
  for (ExprPtr& member : changed.members) member = change(member);
  changed.element = with_parts(changed.element, in_windows, change);
  if (in_windows) changed.window = with_parts(changed.window, in_windows, change);
  return share(std::move(changed));
}

ExprPtr conjoin(std::vector<ExprPtr> parts, const Span& span) {
  std::erase(parts, nullptr);
  return parts.empty() ? nullptr : make_joined(Op::logical_and, bool_type, parts, span);
}

}  // namespace pagoda::elaborate
