#pragma once

#include <gmpxx.h>

#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/lists.hpp"

// The terms that goals are made of. Terms are immutable and shared, so equality is one comparison; terms that
// differ only in the names of bound variables are equal; their order depends on their structure alone.
// Every operator is total. The builders simplify, and throw Unsupported on a wrong sort or past a size limit.
namespace pagoda::logic {

enum class Sort : uint8_t { boolean, integer, real };

// The comments give the form that the builders leave. Terms are sorted in this order, and the binders come
// last. Each has a row in logic/operators.cpp.
enum class Op : uint8_t {
  constant,     // value(); 0 or 1 for a bool
  algebraic,    // see logic/algebraic.hpp
  variable,     // name()
  bound,        // inside a binder that has not been opened
  application,  // the uninterpreted function name() of the arguments

  logical_not,  // never of a `not`, `<=` or `<`
  logical_and,  // flat, sorted, two or more
  logical_or,
  conditional,  // of numbers or bools
  equal,        // two bools; or a number with no constant term, then a constant
  less_equal,   // a number with no constant term, then a constant
  less,         // likewise, on reals only

  add,           // flat, with like terms collected and a constant first
  multiply,      // flat, with a constant first; x*x has two factors; only constants are distributed
  divide,        // on reals; x / 0 is 0
  floor_divide,  // x // 0 is 0
  modulo,        // takes the divisor's sign; x % 0 is x
  power,         // an int exponent. An int to a negative power is 1; the real 0 to a negative power is 0
  bitwise_xor,   // flat, sorted; in two's complement
  gcd,           // never negative
  floor,
  to_real,  // pushed inside sums and products

  // Binders: see logic/binder.hpp.
  forall,
  exists,
  sum,
  product,
  xorsum,
  least,
  greatest,
  converges,
  path,
};

struct Node;

class Term {
 public:
  Term() = default;  // no term
  explicit Term(std::shared_ptr<const Node> node) : node_(std::move(node)) {}
  explicit operator bool() const { return node_ != nullptr; }

  Op op() const;
  Sort sort() const;
  const std::vector<Term>& arguments() const;
  const Term& operator[](size_t index) const { return arguments()[index]; }
  const mpq_class& value() const;
  const std::string& name() const;
  uint64_t hash() const;
  const Node& node() const;  // throws InternalError if there is no term, as all that read it do

  bool is(Op wanted) const { return op() == wanted; }
  bool is_constant() const { return is(Op::constant); }
  bool is_true() const;
  bool is_false() const;
  bool is_number(long wanted) const;
  bool is_binder() const { return op() >= Op::forall; }
  bool has(Op wanted) const;  // anywhere inside, in constant time
  // False if it reads a variable of a binder around it, so that it means nothing on its own.
  bool is_closed() const;
  size_t size() const;  // nodes, as a tree; saturates

  friend bool operator==(const Term& a, const Term& b) { return a.node_ == b.node_; }
  friend std::strong_ordering operator<=>(const Term& a, const Term& b);

 private:
  std::shared_ptr<const Node> node_;
};

using Terms = std::vector<Term>;

Term boolean(bool value);
Term integer(const mpz_class& value);
Term real(const mpq_class& value);
Term number(const mpq_class& value, Sort sort);
Term zero(Sort sort);  // false, for a bool
// A name is any text that does not start with '%'. Symbols that differ in a sort are different symbols.
Term variable(const std::string& name, Sort sort);

struct Function {
  std::string name;
  std::vector<Sort> domain;
  Sort range = Sort::integer;

  Term operator()(Terms arguments) const;  // with no arguments, a variable
  friend auto operator<=>(const Function&, const Function&) = default;
};
Function function_of(const Term& application);  // or of a variable

// Wherever an int meets a real it is converted.
Term logical_not(const Term& a);
Term logical_and(const Terms& parts);
Term logical_or(const Terms& parts);
Term implies(const Term& a, const Term& b);
Term conditional(const Term& condition, const Term& then, const Term& otherwise);
Term equal(const Term& a, const Term& b);  // on bools, "if and only if"
Term not_equal(const Term& a, const Term& b);
Term less_equal(const Term& a, const Term& b);
Term less(const Term& a, const Term& b);
Term between(const Term& low, const Term& a, const Term& high);  // inclusive

Term add(const Terms& parts);
Term multiply(const Terms& parts);
Term divide(const Term& a, const Term& b);
Term floor_divide(const Term& a, const Term& b);
Term modulo(const Term& a, const Term& b);
Term power(const Term& base, const Term& exponent);  // a small constant exponent gives a product
Term bitwise_xor(const Terms& parts);
Term gcd(const Term& a, const Term& b);
Term floor(const Term& a);
Term to_real(const Term& a);
// These four are conditionals.
Term absolute(const Term& a);
Term minimum(const Term& a, const Term& b);
Term maximum(const Term& a, const Term& b);
Term to_int(const Term& condition);

Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator-(const Term& a);
Term operator*(const Term& a, const Term& b);

// The same operator on other arguments. Not for binders.
Term rebuild(const Term& term, const Terms& arguments);

// The parts of a conjunction or a disjunction, looking through `not`.
Terms conjuncts(const Term& formula);
Terms disjuncts(const Term& formula);

}  // namespace pagoda::logic

template <>
struct std::hash<pagoda::logic::Term> {
  size_t operator()(const pagoda::logic::Term& term) const { return term.hash(); }
};
