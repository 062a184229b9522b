// Theorems of arithmetic, each true of all values of its arguments.
#include "logic/algebraic.hpp"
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

// A positive factor keeps the sign of what it multiplies.
Term sign_is_kept(const Terms& t) {
  const Term product = t[0] * t[1];
  return implies(is_positive(t[0]), logical_and({logic::equal(is_positive(t[1]), is_positive(product)),
                                                 logic::equal(not_negative(t[1]), not_negative(product))}));
}

// a + b r is 0 only if both ints are, or r would be rational.
Term independent_parts(const Terms& t) {
  require(t[0].sort() == Sort::integer && t[1].sort() == Sort::integer, "the parts are not ints");
  require(t[2].is(Op::algebraic) && !logic::root_of(t[2]).value.is_rational(), "the constant is rational");
  return implies(is_zero(t[0] + t[1] * t[2]), logical_and({is_zero(t[0]), is_zero(t[1])}));
}

// The powers of b >= 2 start at 1 and grow without bound.
Term has_logarithm(const Terms& t) {
  const logic::Placeholders k({Sort::integer});
  const Term power = logic::power(t[0], k[0]);
  const Term is_last =
      logical_and({not_negative(k[0]), less_equal(power, t[1]), logic::less(t[1], t[0] * power)});
  return implies(logical_and({logic::less(logic::integer(1), t[0]), is_positive(t[1])}),
                 logic::exists(k.variables(), is_last));
}

// So only finitely many of them divide an n that is not 0.
Term has_valuation(const Terms& t) {
  const logic::Placeholders parts({Sort::integer, Sort::integer});
  const Term is_split =
      logical_and({not_negative(parts[0]), logic::equal(t[1], logic::power(t[0], parts[0]) * parts[1]),
                   logic::logical_not(divides(t[0], parts[1]))});
  return logical_or(
      {less_equal(t[0], logic::integer(1)), is_zero(t[1]), logic::exists(parts.variables(), is_split)});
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

// Bezout's identity, divided by the gcd. For gcd(0, 0) take the cofactors 1 and 0.
Term gcd_has_cofactors(const Terms& t) {
  const logic::Placeholders x(std::vector(4, Sort::integer));
  const Term divisor = logic::gcd(t[0], t[1]);
  return logic::exists(x.variables(),
                       logical_and({logic::equal(t[0], divisor * x[0]), logic::equal(t[1], divisor * x[1]),
                                    logic::equal(x[0] * x[2] + x[1] * x[3], logic::integer(1))}));
}

Term division_with_remainder(const Terms& t) {
  return logic::equal(t[0], t[1] * logic::floor_divide(t[0], t[1]) + logic::modulo(t[0], t[1]));
}

Term exact_quotient(const Terms& t) {
  const Term is_no_larger =
      logical_or({is_zero(t[0]), less_equal(logic::absolute(t[1]), logic::absolute(t[0]))});
  const Term is_quotient = logical_or({is_zero(t[1]), logic::equal(logic::floor_divide(t[0], t[1]), t[2])});
  return implies(logic::equal(t[0], t[1] * t[2]),
                 logical_and({divides(t[1], t[0]), is_quotient, is_no_larger}));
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
    {"sign", 2, false, sign_is_kept},
    {"independent", 3, false, independent_parts},
    {"logarithm", 2, true, has_logarithm},
    {"valuation", 2, true, has_valuation},
    {"gcd_divides", 2, true, gcd_divides},
    {"gcd_greatest", 3, true, gcd_is_greatest},
    {"gcd_step", 4, true, gcd_is_kept},
    {"bezout", 2, true, gcd_is_combination},
    {"cofactors", 2, true, gcd_has_cofactors},
    {"division", 2, true, division_with_remainder},
    {"quotient", 3, true, exact_quotient},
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
