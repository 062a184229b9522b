#include "elaborate/lets.hpp"

#include <utility>

#include "model/faults.hpp"

namespace pagoda::elaborate {

// An argument that has one value everywhere stays as it is, which the engines make more of.
ExprPtr Lets::take(const ExprPtr& argument) {
  const bool may_change = footprints_.of(argument).reads != access::none && binds_;
  if (!may_change && !model::may_fault(spec_, argument)) return argument;
  Binder let = Typing(spec_).fresh_binder("let", set_domain(argument->type, {argument}, argument->span));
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
  if (body->type == bool_type) return make_fold(Fold::forall, bool_type, binders_, nullptr, body, span);
  return make(Op::conditional, body->type, {before(make_literal(bool_type, 1, span)), body, body}, span);
}

DomainPtr Lets::before(const DomainPtr& domain) const {
  bool is_first = true;
  return with_parts(domain, false, [&](const ExprPtr& part) {
    return std::exchange(is_first, false) ? before(part) : part;
  });
}

}  // namespace pagoda::elaborate
