#pragma once

#include <gmpxx.h>

#include <functional>
#include <initializer_list>
#include <vector>

#include "algebra/linear.hpp"
#include "model/spec.hpp"

// Builds the expressions that discovery guesses.
namespace pagoda::discover {

using algebra::cheapest_solution, algebra::clear_denominators, algebra::rational_part, algebra::solve_linear;
using algebra::Inequality, algebra::Integers, algebra::Lattice, algebra::Rationals, algebra::Subspace;
using Row = std::vector<algebra::Number>;

using model::Fold;
using model::Form;
using model::Op;

// An expression of the IR, as a value. Two are equal if they differ only in their bound variables' names.
//
// An operator on operands of the wrong types gives the null term, as does one on a null term. So a template
// may be applied to anything, and yields just the instances that are well typed.
class Term {
 public:
  Term() = default;
  Term(model::ExprPtr expr) : expr_(std::move(expr)) {}  // NOLINT(google-explicit-constructor)
  Term(int64_t integer);                                 // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return expr_ != nullptr; }
  const model::ExprPtr& expr() const { return expr_; }
  const model::Expr* operator->() const { return expr_.get(); }
  Term operand(size_t index) const { return expr_->operands[index]; }

  bool is(Op op) const { return expr_ && expr_->op == op; }
  bool is(model::Type::Kind kind) const { return expr_ && expr_->type.kind == kind; }
  bool is_bool() const { return is(model::Type::Kind::boolean); }
  bool is_int() const { return is(model::Type::Kind::integer); }
  bool is_number() const { return is_int() || is(model::Type::Kind::real); }
  bool is_truth(bool truth) const { return is(Op::literal) && is_bool() && expr_->value.truth() == truth; }
  // Whether the test holds of the term or of anything in it.
  bool contains(const std::function<bool(const Term&)>& test) const;
  bool contains(Op op) const;

  friend bool operator==(const Term& a, const Term& b);
  struct Hash {
    size_t operator()(const Term& term) const;
  };

 private:
  model::ExprPtr expr_;
};

using Terms = std::vector<Term>;

// The lists one after another, without null terms and repeats.
Terms merged(std::initializer_list<Terms> lists);

Term literal(const model::Type& type, model::Value value);
Term numeral(const model::Number& value);  // an int if it is whole; it may be irrational
Term truth(bool value);
Term stuck();
Term parameter(const model::Spec& spec, size_t index);
Term variable(const model::Spec& spec, size_t index, const Terms& subscripts = {});
Term local(const model::Binder& binder);
// An entry of a table of ints that has these sizes, and these entries row by row.
Term table_entry(const std::vector<mpz_class>& entries, const std::vector<size_t>& sizes,
                 const Terms& subscripts);

// An arithmetic operator or a comparison. An int beside a real is converted.
Term binary(Op op, const Term& a, const Term& b);
Term chain(Op op, const Terms& terms);  // of one term or more
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term operator%(const Term& a, const Term& b);
Term operator-(const Term& a);
Term quotient(const Term& a, const Term& b);  // rounded down
Term raised(const Term& base, const Term& exponent);
Term absolute(const Term& a);
Term indicator(const Term& condition);  // 1 where it holds
Term size_of(const Term& collection);
Term at_start(const Term& a);
Term choice(const Term& condition, const Term& then, const Term& otherwise);
Term fold(Fold kind, std::vector<model::Binder> binders, const Term& body, const Term& where = truth(true));

enum class Relation { less, at_most, equal, unequal, at_least, greater };
Term related(const Term& a, Relation relation, const Term& b);
Term equal(const Term& a, const Term& b);
Term less(const Term& a, const Term& b);
Term negation(const Term& a);
Term implication(const Term& a, const Term& b);
Term equivalence(const Term& a, const Term& b);
// These leave out what is `true` or `false`.
Term conjunction(const Terms& terms);
Term disjunction(const Terms& terms);
Term one_of(const Term& term, const Terms& members);

// 2 * a - b + 3, where the constant is the coefficient of the term 1.
Term combination(const std::vector<mpz_class>& coefficients, const Terms& terms);
// Compares a sum with 0, with its negative parts and its constant moved to the right.
Term balanced(const Term& sum, Relation relation);
// That the term, or its remainder, takes one of the values, which ascend.
Term membership(const Term& term, const std::vector<int64_t>& values);
Term residue_test(const Term& term, int64_t modulus, const std::vector<int64_t>& residues);
// The products of up to `degree` of the terms, the empty one left out.
Terms monomials(const Terms& terms, size_t degree);

// A claim that has no hints. A restriction that is null or `true` is none.
model::Claim claim_of(std::string name, Form form, const Term& subject, const Term& restriction = {});

inline int64_t remainder_of(int64_t value, int64_t modulus) {
  const int64_t rest = value % modulus;
  return rest < 0 ? rest + modulus : rest;
}

}  // namespace pagoda::discover
