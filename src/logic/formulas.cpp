// The builders of connectives and comparisons.
#include <algorithm>
#include <unordered_set>

#include "logic/node.hpp"
#include "logic/polynomial.hpp"

namespace pagoda::logic {
namespace {

bool is_inequality(const Term& term) { return term.is(Op::less_equal) || term.is(Op::less); }

// Of a formula and its negation, exactly one is negative.
bool is_negative(const Term& formula) {
  if (formula.is(Op::logical_not)) return true;
  return is_inequality(formula) && Linear::of(formula[0]).coefficients.begin()->second < 0;
}

Term connect(Op op, const Terms& parts) {
  const Term neutral = boolean(op == Op::logical_and);
  Term decisive = boolean(op != Op::logical_and);
  Terms flat;
  for (const Term& part : parts) {
    check_sort(part, Sort::boolean);
    if (part == decisive) return decisive;
    if (part.is(op)) {
      append(flat, part.arguments());
    } else if (part != neutral) {
      flat.push_back(part);
    }
  }
  sort_unique(flat);
  if (flat.size() < 2) return flat.empty() ? neutral : flat[0];
  for (const Term& part : flat) {
    if (is_negative(part) && std::ranges::binary_search(flat, logical_not(part))) return decisive;
  }
  return make_node(op, Sort::boolean, std::move(flat));
}

Term decide(Op op, int sign) {
  return boolean(op == Op::equal ? sign == 0 : sign < (op == Op::less ? 0 : 1));
}

// a % m - b % m, which is 0 exactly when (a - b) % m is.
bool is_difference_of_remainders(const Linear& sum) {
  if (sum.coefficients.size() != 2) return false;
  const auto& [a, a_factor] = *sum.coefficients.begin();
  const auto& [b, b_factor] = *sum.coefficients.rbegin();
  return a.is(Op::modulo) && b.is(Op::modulo) && a[1] == b[1] && a_factor == -b_factor;
}

// Compares `difference` with 0.
Term compare(Op op, const Term& difference) {
  if (const auto sign = exact_sign(difference)) return decide(op, *sign);
  Linear left = Linear::of(difference);
  mpq_class scale = 1 / left.content();
  if (op == Op::equal && left.coefficients.begin()->second < 0) scale = -scale;
  mpq_class right = -left.constant * scale;
  left.constant = 0;
  for (auto& [term, coefficient] : left.coefficients) coefficient *= scale;

  Term side = left.term(difference.sort());
  if (const auto whole = as_integer(side)) {
    side = *whole;
    if (op == Op::equal && right.get_den() != 1) return boolean(false);
    right = op == Op::less ? mpz_class(-round_down(-right) - 1) : round_down(right);
    if (op == Op::less) op = Op::less_equal;
    // Among ints the terms have another order, and so perhaps another leading sign.
    if (difference.sort() == Sort::real) return compare(op, side - number(right, Sort::integer));
  }
  const Term bound = number(right, side.sort());
  if (op == Op::equal && right == 0 && is_difference_of_remainders(left)) {
    const Term& first = left.coefficients.begin()->first;
    return equal(modulo(first[0] - left.coefficients.rbegin()->first[0], first[1]), bound);
  }
  if (left.coefficients.size() == 1) {
    const auto& [only, coefficient] = *left.coefficients.begin();
    if (only.is(Op::conditional) && (only[1].is_constant() || only[2].is_constant())) {
      const Term factor = number(coefficient, side.sort());
      return conditional(only[0], compare(op, factor * only[1] - bound),
                         compare(op, factor * only[2] - bound));
    }
  }
  return make_node(op, Sort::boolean, {side, bound});
}

Term compare(Op op, const Term& a, const Term& b) {
  number_sort({a, b});
  return a.is_constant() && b.is_constant() ? decide(op, cmp(a.value(), b.value())) : compare(op, a - b);
}

Term equivalent(const Term& a, const Term& b) {
  check_sort(b, Sort::boolean);
  if (a == b) return boolean(true);
  if (b < a) return equivalent(b, a);
  if (a.is_constant()) return a.is_true() ? b : logical_not(b);
  if (is_negative(a)) return logical_not(equivalent(logical_not(a), b));
  if (is_negative(b)) return logical_not(equivalent(a, logical_not(b)));
  return make_node(Op::equal, Sort::boolean, {a, b});
}

void gather_parts(const Term& formula, Op op, Terms& parts, std::unordered_set<Term>& seen) {
  if (!seen.insert(formula).second) return;
  const Op dual = op == Op::logical_and ? Op::logical_or : Op::logical_and;
  if (formula.is(op)) {
    for (const Term& part : formula.arguments()) gather_parts(part, op, parts, seen);
  } else if (formula.is(Op::logical_not) && formula[0].is(dual)) {
    for (const Term& part : formula[0].arguments()) gather_parts(logical_not(part), op, parts, seen);
  } else if (formula != boolean(op == Op::logical_and)) {
    parts.push_back(formula);
  }
}

Terms parts_of(const Term& formula, Op op) {
  Terms parts;
  std::unordered_set<Term> seen;
  gather_parts(formula, op, parts, seen);
  return parts;
}

}  // namespace

Term logical_not(const Term& a) {
  check_sort(a, Sort::boolean);
  if (a.is_constant()) return boolean(a.is_false());
  if (a.is(Op::logical_not)) return a[0];
  if (a.is(Op::less_equal)) return less(a[1], a[0]);
  return a.is(Op::less) ? less_equal(a[1], a[0]) : make_node(Op::logical_not, Sort::boolean, {a});
}

Term logical_and(const Terms& parts) { return connect(Op::logical_and, parts); }
Term logical_or(const Terms& parts) { return connect(Op::logical_or, parts); }
Term implies(const Term& a, const Term& b) { return logical_or({logical_not(a), b}); }

Term conditional(const Term& condition, const Term& then, const Term& otherwise) {
  check_sort(condition, Sort::boolean);
  const Sort sort = then && then.sort() == Sort::boolean ? Sort::boolean : number_sort({then, otherwise});
  Term a = convert(then, sort);
  Term b = convert(otherwise, sort);
  if (condition.is_constant()) return condition.is_true() ? a : b;
  if (is_negative(condition)) return conditional(logical_not(condition), b, a);
  if (a.is(Op::conditional) && a[0] == condition) a = Term(a[1]);
  if (b.is(Op::conditional) && b[0] == condition) b = Term(b[2]);
  if (a == b) return a;
  if (a.is_true()) return logical_or({condition, b});
  if (a.is_false()) return logical_and({logical_not(condition), b});
  if (b.is_true()) return implies(condition, a);
  if (b.is_false()) return logical_and({condition, a});
  return make_node(Op::conditional, sort, {condition, a, b});
}

Term equal(const Term& a, const Term& b) {
  return a && a.sort() == Sort::boolean ? equivalent(a, b) : compare(Op::equal, a, b);
}

Term not_equal(const Term& a, const Term& b) { return logical_not(equal(a, b)); }
Term less_equal(const Term& a, const Term& b) { return compare(Op::less_equal, a, b); }
Term less(const Term& a, const Term& b) { return compare(Op::less, a, b); }

Term between(const Term& low, const Term& a, const Term& high) {
  return logical_and({less_equal(low, a), less_equal(a, high)});
}

Term absolute(const Term& a) {
  const Linear parts = Linear::of(a);
  if (!parts.coefficients.empty() && parts.coefficients.begin()->second < 0) return absolute(-a);
  return conditional(less(a, integer(0)), -a, a);
}

Term minimum(const Term& a, const Term& b) {
  return b < a ? minimum(b, a) : conditional(less_equal(a, b), a, b);
}
Term maximum(const Term& a, const Term& b) {
  return b < a ? maximum(b, a) : conditional(less_equal(a, b), b, a);
}
Term to_int(const Term& condition) { return conditional(condition, integer(1), integer(0)); }

Terms conjuncts(const Term& formula) { return parts_of(formula, Op::logical_and); }
Terms disjuncts(const Term& formula) { return parts_of(formula, Op::logical_or); }

}  // namespace pagoda::logic
