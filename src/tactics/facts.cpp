// Theorems of arithmetic, each true of all values of its arguments.
#include "tactics/general.hpp"

namespace pagoda::tactics {
namespace {

using logic::implies;
using logic::less_equal;
using logic::logical_and;
using logic::logical_or;

Term is_zero(const Term& a) { return logic::equal(a, logic::integer(0)); }
Term not_negative(const Term& a) { return less_equal(logic::integer(0), a); }
Term divides(const Term& divisor, const Term& a) { return is_zero(logic::modulo(a, divisor)); }

Term is_positive(const Term& a) { return logic::less(logic::integer(0), a); }

Term product_not_negative(const Terms& t) {
  return implies(logical_and({not_negative(t[0]), not_negative(t[1])}), not_negative(t[0] * t[1]));
}

Term product_positive(const Terms& t) {
  return implies(logical_and({is_positive(t[0]), is_positive(t[1])}), is_positive(t[0] * t[1]));
}

Term product_zero(const Terms& t) { return implies(is_zero(t[0]), is_zero(t[0] * t[1])); }
Term square_not_negative(const Terms& t) { return not_negative(t[0] * t[0]); }

Term multiple_of_multiple(const Terms& t) { return implies(divides(t[2], t[0]), divides(t[2], t[0] * t[1])); }

// a = bq + r, with r between 0 and b, stays so when multiplied by a positive factor.
Term factor_cancels(const Terms& t) {
  const Term a = t[0] * t[1];
  const Term b = t[0] * t[2];
  return implies(is_positive(t[0]),
                 logical_and({logic::equal(logic::floor_divide(a, b), logic::floor_divide(t[1], t[2])),
                              logic::equal(logic::modulo(a, b), t[0] * logic::modulo(t[1], t[2]))}));
}

// The square root of an int that is no square is irrational.
Term no_rational_root(const Terms& t) {
  require(t[2].is_constant() && mpz_perfect_square_p(t[2].value().get_num_mpz_t()) == 0,
          "a square has a root");
  return implies(logic::equal(t[0] * t[0], t[2] * t[1] * t[1]), logical_and({is_zero(t[0]), is_zero(t[1])}));
}

Term gcd_divides(const Terms& t) {
  const Term divisor = logic::gcd(t[0], t[1]);
  Terms rules = {not_negative(divisor)};
  for (size_t i = 0; i < 2; ++i) {
    const Term size = logic::absolute(t[i]);
    rules.push_back(divides(divisor, t[i]));
    rules.push_back(logical_or({is_zero(t[i]), logic::between(logic::integer(1), divisor, size)}));
    rules.push_back(
        implies(logical_or({is_zero(t[1 - i]), logic::equal(t[0], t[1])}), logic::equal(divisor, size)));
  }
  return logical_and(rules);
}

Term gcd_is_greatest(const Terms& t) {
  return logic::equal(logical_and({divides(t[2], t[0]), divides(t[2], t[1])}),
                      divides(t[2], logic::gcd(t[0], t[1])));
}

// Euclid's step, up to signs: from (a, b) to (c, d).
Term gcd_is_kept(const Terms& t) {
  const Term same_size = logical_or({is_zero(t[1] - t[3]), is_zero(t[1] + t[3])});
  const Term congruent = logical_or({divides(t[1], t[0] - t[2]), divides(t[1], t[0] + t[2])});
  return implies(logical_and({same_size, congruent}),
                 logic::equal(logic::gcd(t[0], t[1]), logic::gcd(t[2], t[3])));
}

Term gcd_is_combination(const Terms& t) {
  const logic::Placeholders factors({logic::Sort::integer, logic::Sort::integer});
  return logic::exists(factors.variables(),
                       logic::equal(logic::gcd(t[0], t[1]), factors[0] * t[0] + factors[1] * t[1]));
}

Term checked_in_binary(const Terms& t) {
  require(t[0].sort() == logic::Sort::boolean && holds_in_binary(t[0]), "a fact about xor is false");
  return t[0];
}

struct Theorem {
  std::string_view name;
  size_t arity;
  bool of_ints;
  Term (*statement)(const Terms&);
};

constexpr Theorem theorems[] = {
    {"nonnegative", 2, false, product_not_negative},
    {"positive", 2, false, product_positive},
    {"zero", 2, false, product_zero},
    {"square", 1, false, square_not_negative},
    {"multiple", 3, true, multiple_of_multiple},
    {"cancel", 3, true, factor_cancels},
    {"irrational", 3, true, no_rational_root},
    {"gcd_divides", 2, true, gcd_divides},
    {"gcd_greatest", 3, true, gcd_is_greatest},
    {"gcd_step", 4, true, gcd_is_kept},
    {"bezout", 2, true, gcd_is_combination},
    {"binary", 1, false, checked_in_binary},
};

}  // namespace

Term fact(const std::string& name, const Terms& arguments) {
  return logic::Function{name, mapped(arguments, &Term::sort), Sort::integer}(arguments);
}

Term statement_of(const Term& fact) {
  for (const Theorem& theorem : theorems) {
    if (!fact.is(Op::application) || fact.name() != theorem.name || fact.arguments().size() != theorem.arity)
      continue;
    for (const Term& argument : fact.arguments()) {
      require(!theorem.of_ints || argument.sort() == logic::Sort::integer, "this fact is about ints");
    }
    return theorem.statement(fact.arguments());
  }
  throw Unsupported("there is no such fact");
}

Goals add_facts(const logic::Goal& goal, const Arguments& arguments) {
  logic::Goal result = goal;
  for (size_t i = 0; i < arguments.size(); ++i) result.assume(statement_of(term_argument(arguments, i)));
  return {result};
}

}  // namespace pagoda::tactics
