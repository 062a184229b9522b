#pragma once

#include "model/expr.hpp"

// Makes IR nodes from parts that already have the right types.
namespace pagoda::elaborate {

using model::Binder;
using model::Domain;
using model::DomainPtr;
using model::Expr;
using model::ExprPtr;
using model::Fold;
using model::Op;
using model::Type;

inline const Type bool_type{Type::Kind::boolean};
inline const Type int_type{Type::Kind::integer};
inline const Type real_type{Type::Kind::real};
Type collection_type(Type::Kind kind, const Type& element);

ExprPtr share(Expr expr);
DomainPtr share(Domain domain);

ExprPtr make(Op op, const Type& type, std::vector<ExprPtr> operands, const Span& span);
ExprPtr make_literal(const Type& type, model::Value value, const Span& span);
ExprPtr make_reference(Op op, const Type& type, size_t index, std::vector<ExprPtr> operands,
                       const Span& span);
ExprPtr make_local(const Binder& binder, const Span& span);
ExprPtr make_member(ExprPtr value, DomainPtr domain, const Span& span);
// A null `where` keeps every term.
ExprPtr make_fold(Fold fold, const Type& type, std::vector<Binder> binders, ExprPtr where, ExprPtr body,
                  const Span& span);
// `body`, once the lets have been evaluated. It does not read them.
ExprPtr make_after(const std::vector<Binder>& lets, const ExprPtr& body);
// An associative `op` over one or more terms. Many terms make a balanced tree, which stays shallow.
ExprPtr make_joined(Op op, const Type& type, const std::vector<ExprPtr>& terms, const Span& span);
ExprPtr make_offset(const ExprPtr& integer, int64_t offset);
ExprPtr respanned(const ExprPtr& expr, const Span& span);
// An int beside a real becomes one.
ExprPtr beside(const ExprPtr& expr, const ExprPtr& other);
// True only where that is plain from its operators.
bool never_faults(const ExprPtr& expr);

DomainPtr whole_domain(const Type& type, const Span& span);
DomainPtr collections_domain(Type::Kind kind, DomainPtr element, const Span& span);
DomainPtr range_domain(ExprPtr low, ExprPtr high, const Span& span);
DomainPtr set_domain(const Type& type, std::vector<ExprPtr> members, const Span& span);
DomainPtr items_domain(ExprPtr collection);
DomainPtr without_windows(const DomainPtr& domain);
// With each bound and member changed, those of its items' domain too.
DomainPtr with_parts(const DomainPtr& domain, bool in_windows,
                     const std::function<ExprPtr(const ExprPtr&)>& change);

// What `model::conjuncts` undoes. Null parts are left out, and nothing gives null.
ExprPtr conjoin(std::vector<ExprPtr> parts, const Span& span);

}  // namespace pagoda::elaborate
