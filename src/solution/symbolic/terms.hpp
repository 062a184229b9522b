#pragma once

#include <functional>
#include <map>
#include <optional>

#include "model/spec.hpp"

// Building and taking apart expressions. A solution calculates with the IR itself, so that the line which is
// printed is the line which was checked. Nothing in this folder is trusted.
namespace pagoda::solution {

using model::Binder, model::Domain, model::DomainPtr, model::Expr, model::ExprPtr;
using model::Fold, model::Form, model::Number, model::Op, model::Type;
using Exprs = std::vector<ExprPtr>;
using Binders = std::vector<Binder>;
using Substitution = std::map<size_t, ExprPtr>;  // by slot
using Rewrite = std::function<ExprPtr(const ExprPtr&)>;
using Test = std::function<bool(const ExprPtr&)>;

ExprPtr number(const Number& value);
ExprPtr literal(const Type& type, const model::Value& value);
ExprPtr truth(bool value);
ExprPtr local(const Binder& binder);
ExprPtr variable(const model::Spec& spec, size_t index, Exprs subscripts = {});
ExprPtr apply(Op op, Exprs operands);  // of the type that they give it
ExprPtr fold(Fold kind, Binders binders, ExprPtr where, ExprPtr body);
ExprPtr member(const ExprPtr& value, const DomainPtr& domain);

// These leave out what is plainly idle, such as adding 0.
ExprPtr operator+(const ExprPtr& a, const ExprPtr& b);
ExprPtr operator-(const ExprPtr& a, const ExprPtr& b);
ExprPtr operator-(const ExprPtr& a);
ExprPtr operator*(const ExprPtr& a, const ExprPtr& b);
ExprPtr negation(const ExprPtr& condition);
ExprPtr all_of(const Exprs& conditions);  // null ones hold
ExprPtr any_of(const Exprs& conditions);
ExprPtr all_equal(const Exprs& a, const Exprs& b);
ExprPtr implies(const ExprPtr& a, const ExprPtr& b);
ExprPtr choice(const ExprPtr& condition, const ExprPtr& then, const ExprPtr& otherwise);
inline ExprPtr equal(const ExprPtr& a, const ExprPtr& b) { return apply(Op::equal, {a, b}); }
inline ExprPtr less(const ExprPtr& a, const ExprPtr& b) { return apply(Op::less, {a, b}); }
inline ExprPtr at_most(const ExprPtr& a, const ExprPtr& b) { return apply(Op::less_equal, {a, b}); }
inline ExprPtr mod(const ExprPtr& a, const ExprPtr& b) { return apply(Op::modulo, {a, b}); }

bool is_true(const ExprPtr& expr);
bool is_false(const ExprPtr& expr);
std::optional<Number> value_of(const ExprPtr& expr);  // of a literal number
bool is_fold(const ExprPtr& expr, Fold kind);
bool is_total(const ExprPtr& expr);    // a sum or a count
bool is_extreme(const ExprPtr& expr);  // the least or the greatest of some terms
// What one value of the binders adds to a sum, a count or a xorsum.
ExprPtr term_of(const ExprPtr& total);
ExprPtr within(const Binders& binders, const Exprs& values);  // each is in its domain, which may read them
Exprs operands_of(Op op, const ExprPtr& expr);                // of nested uses of an associative operator
Exprs summands(const ExprPtr& expr);                          // those that are subtracted are negated
ExprPtr sum_of(const Exprs& terms);

// Equal for expressions that differ only in the names of bound variables.
std::string key_of(const ExprPtr& expr);
inline bool same(const ExprPtr& a, const ExprPtr& b) { return a == b || key_of(a) == key_of(b); }
bool add_new(Exprs& exprs, const ExprPtr& expr);
size_t size_of(const ExprPtr& expr);
bool contains(const ExprPtr& expr, const Test& test);
bool contains(const ExprPtr& expr, Op op);
bool reads(const ExprPtr& expr, const Binders& binders);
bool reads_state(const ExprPtr& expr);  // outside `start`; defs are not looked into
// The distinct parts that pass, outermost first. Those under a binder are left out, unless `deep`.
Exprs parts_of(const ExprPtr& expr, const Test& test, bool deep = false);

ExprPtr with_children(const ExprPtr& expr, const Rewrite& change);
// Each outermost part for which `change` gives something is replaced by that.
ExprPtr rewritten(const ExprPtr& expr, const Rewrite& change);
ExprPtr replaced(const ExprPtr& expr, const ExprPtr& part, const ExprPtr& by);
ExprPtr primed(const ExprPtr& expr, bool is_primed = true);
Substitution binding(const Binders& binders, const Exprs& values);

}  // namespace pagoda::solution
