#include "elaborate/lets.hpp"

#include <utility>

#include "model/faults.hpp"
#include "model/inspect.hpp"

namespace pagoda::elaborate {

bool Lets::may_fault(const ExprPtr& argument) const {
  std::vector<Binder> bound;
  for (const size_t slot : model::reads_of(spec_, argument).free_slots) {
    if (outer_.contains(slot)) bound.push_back(outer_.at(slot));
  }
  return model::may_fault(spec_, argument, bound);
}

// An argument that has one value everywhere stays as it is, which the engines make more of.
ExprPtr Lets::take(const ExprPtr& argument) {
  const bool may_change = footprints_.of(argument).reads != access::none && binds_;
  if (!may_change && !may_fault(argument)) return argument;
  Binder let = Typing(spec_).fresh_binder("given_" + std::to_string(spec_.slot_count),
                                          set_domain(argument->type, {argument}, argument->span));
  let.is_let = true;
  binders_.push_back(let);
  return may_change ? make_local(let, argument->span) : argument;
}

DomainPtr Lets::take(const DomainPtr& domain) {
  return with_parts(domain, false, [&](const ExprPtr& part) { return take(part); });
}

ExprPtr Lets::before(const ExprPtr& body) const {
  if (binders_.empty()) return body;
  const Span& span = body->span;
  const ExprPtr evaluated =
      make_fold(Fold::forall, bool_type, binders_, nullptr, make_literal(bool_type, 1, span), span);
  if (body->type == bool_type) return conjoin({evaluated, body}, span);
  return make(Op::conditional, body->type, {evaluated, body, body}, span);
}

// Each side's bounds are read unless a side before it is empty, and one with no bounds is empty only as `{}`.
std::vector<DomainPtr> Lets::before(std::vector<DomainPtr> sides) const {
  bool is_placed = binders_.empty();
  for (DomainPtr& side : sides) {
    if (is_placed) break;
    if (side->kind == Domain::Kind::set && side->members.empty())
      side = items_domain(make(Op::collection, collection_type(Type::Kind::bag, side->type), {}, side->span));
    side = with_parts(side, false, [&](const ExprPtr& part) {
      return std::exchange(is_placed, true) ? part : before(part);
    });
  }
  return sides;
}

}  // namespace pagoda::elaborate
