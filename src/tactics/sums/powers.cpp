// To the solver a power with a symbolic exponent is an unknown function. These tactics add its laws, in a
// linear form where the base is a constant.
#include <algorithm>

#include "logic/algebraic.hpp"
#include "tactics/sums/series.hpp"
#include "tactics/sums/sums.hpp"

namespace pagoda::tactics::sums {

namespace {

constexpr size_t most_ordered_powers = 12;
constexpr long widest_window = 16;
constexpr long largest_modulus = 1000;

Term read_power(Reader& reader) {
  Term power = reader.term();
  require(power.is(Op::power), "an argument is no power");
  return power;
}

// Where b^(e + k) is b^e * b^k for every k >= 0.
Term is_regular(const Term& base, const Term& exponent) {
  Term is_natural = logic::less_equal(logic::integer(0), exponent);
  if (base.sort() == Sort::integer) return is_natural;
  return logic::logical_or({is_natural, logic::not_equal(base, logic::real(0))});
}

// Rationals with low <= base <= high. A base that is not irrational stands for both.
std::pair<Term, Term> enclosure(const Term& base) {
  constexpr long scale = 1000;
  const std::optional<mpz_class> floor = logic::exact_floor(logic::integer(scale) * base);
  if (base.is_constant() || !floor) return {base, base};
  return {logic::real(mpq_class(*floor) / scale), logic::real(mpq_class(*floor + 1) / scale)};
}

Term sign_facts(const Term& power) {
  const Term& base = power[0];
  const Term& exponent = power[1];
  const Term zero = logic::integer(0);
  const Term one = logic::integer(1);
  const Term is_regular_here = is_regular(base, exponent);
  const Term is_even = logic::equal(logic::modulo(exponent, logic::integer(2)), zero);
  return logic::logical_and({
      logic::implies(logic::less(zero, base), logic::less(zero, power)),
      logic::implies(logic::logical_and({logic::less(base, zero), is_regular_here}),
                     logic::conditional(is_even, logic::less(zero, power), logic::less(power, zero))),
      logic::implies(logic::logical_and({logic::equal(base, zero), logic::less(zero, exponent)}),
                     logic::equal(power, zero)),
      logic::implies(logic::logical_or({logic::equal(exponent, zero), logic::equal(base, one)}),
                     logic::equal(power, one)),
      logic::implies(logic::equal(exponent, one), logic::equal(power, base)),
      logic::implies(logic::logical_and({logic::less_equal(logic::integer(2), base), is_regular_here}),
                     logic::less(exponent, power)),
  });
}

// With e < f, b^f is b^e times b or a higher power of b.
Term order_facts(const Term& base, const Term& e, const Term& f) {
  const Term one = logic::integer(1);
  const auto [low, high] = enclosure(base);
  const Term lesser = logic::power(base, e);
  const Term greater = logic::power(base, f);
  const Term grows = logic::implies(logic::less_equal(one, base), logic::less_equal(low * lesser, greater));
  const Term shrinks =
      logic::implies(logic::between(logic::integer(0), base, one), logic::less_equal(greater, high * lesser));
  return logic::implies(logic::logical_and({logic::less(e, f), is_regular(base, e)}),
                        logic::logical_and({grows, shrinks}));
}

// A polynomial that has the base for a root, from its constant term up.
Terms vanishing_polynomial(const Term& base) {
  if (!base.is(Op::algebraic)) return {-base, logic::integer(1)};
  return mapped(logic::root_of(base).coefficients,
                [](const mpz_class& coefficient) { return logic::integer(coefficient); });
}

}  // namespace

Term without_sign_power(const Term& power) {
  if (!power.is(Op::power) || !power[0].is_number(-1)) return power;
  const Term is_odd = logic::equal(logic::modulo(power[1], logic::integer(2)), logic::integer(1));
  return logic::conditional(logic::logical_and({is_regular(power[0], power[1]), is_odd}), power[0],
                            -power[0]);
}

Goals power_order(const logic::Goal& goal, const Arguments& arguments) {
  require(arguments.empty(), "power_order takes no arguments");
  logic::Goal result =
      goal.map([](const Term& formula) { return logic::rewrite(formula, without_sign_power); });
  const Terms powers = logic::collect(result.formulas(), Op::power);
  const Term zero = logic::integer(0);
  for (const Term& power : powers) {
    result.assume(sign_facts(power));
    result.assume(order_facts(power[0], zero, power[1]));
    result.assume(order_facts(power[0], power[1], zero));
    if (powers.size() > most_ordered_powers) continue;
    for (const Term& other : powers) {
      if (other[0] == power[0]) result.assume(order_facts(power[0], power[1], other[1]));
    }
  }
  return {result};
}

// Any equation or inequality between powers of b stays true when multiplied by the positive b^e.
Goals power_steps(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term power = read_power(reader);
  const long first = reader.number(-widest_window, 0);
  const long last = reader.number(0, widest_window);
  const bool with_products = reader.number(0, 1) == 1;
  require(reader.done(), "too many arguments");

  const Term& base = power[0];
  const Term zero = logic::integer(0);
  const auto exponent = [&](long shift) { return power[1] + logic::integer(shift); };
  const auto shifted = [&](long shift) { return logic::power(base, exponent(shift)); };
  const Terms polynomial = vanishing_polynomial(base);
  const auto [low, high] = enclosure(base);
  logic::Goal result = goal;
  for (long shift = first; shift <= last; ++shift) {
    const Term here = shifted(shift);
    const Term next = shifted(shift + 1);
    Terms facts = {logic::implies(
        logic::equal(exponent(shift), zero),
        logic::logical_and({logic::equal(here, logic::integer(1)), logic::equal(next, base)}))};
    Terms multiples;
    for (const Term& coefficient : polynomial) {
      multiples.push_back(coefficient * shifted(shift + static_cast<long>(multiples.size())));
    }
    facts.push_back(logic::equal(logic::add(multiples), zero));
    Terms positive = {logic::less(zero, here)};
    if (low != high) positive.push_back(logic::between(low * here, next, high * here));
    facts.push_back(logic::implies(logic::less(zero, base), logic::logical_and(positive)));
    if (with_products) facts.push_back(logic::equal(next, base * here));
    result.assume(logic::implies(is_regular(base, exponent(shift)), logic::logical_and(facts)));
  }
  return {result};
}

Goals power_product(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term a = read_power(reader);
  const Term b = read_power(reader);
  require(reader.done(), "too many arguments");
  const Term are_regular = logic::logical_and({is_regular(a[0], a[1]), is_regular(b[0], b[1])});
  require(a[0] == b[0] || a[1] == b[1], "the powers share neither base nor exponent");
  Terms laws;
  if (a[0] == b[0]) laws.push_back(logic::equal(a * b, logic::power(a[0], a[1] + b[1])));
  if (a[1] == b[1]) laws.push_back(logic::equal(a * b, logic::power(a[0] * b[0], a[1])));
  return {goal.assuming(logic::implies(are_regular, logic::logical_and(laws)))};
}

// Each residue fixes the next, so from the first one that comes again they repeat.
Goals power_residues(const logic::Goal& goal, const Arguments& arguments) {
  Reader reader(goal, arguments);
  const Term power = read_power(reader);
  const long modulus = reader.number(2, largest_modulus);
  require(power.sort() == Sort::integer && power[0].is_constant() && reader.done(), "not a power of an int");

  Terms residues;
  Term next = logic::integer(1);
  while (!is_in(next, residues)) {
    residues.push_back(next);
    next = logic::modulo(next * power[0], logic::integer(modulus));
  }
  const long start = std::ranges::find(residues, next) - residues.begin();
  const Term period = logic::integer(static_cast<long>(residues.size()) - start);
  const Term first = logic::integer(start);
  const Term index = logic::conditional(logic::less(power[1], first), power[1],
                                        first + logic::modulo(power[1] - first, period));
  const Term actual = logic::modulo(power, logic::integer(modulus));
  Terms facts;
  for (const Term& residue : residues) {
    const Term place = logic::integer(static_cast<long>(facts.size()));
    facts.push_back(logic::implies(logic::equal(index, place), logic::equal(actual, residue)));
  }
  return {goal.assuming(logic::logical_and(facts))};
}

}  // namespace pagoda::tactics::sums
