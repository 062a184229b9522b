// Writes products, quotients and remainders by a power of two with `xor`. Each step is an identity, in two's
// complement and for an exponent of either sign.
#include "logic/polynomial.hpp"
#include "tactics/general.hpp"
#include "tactics/numeration.hpp"

namespace pagoda::tactics {
namespace {

using logic::integer;

constexpr long widest_alignment = 16;
constexpr size_t most_shift_cases = 128;

// 2 ^ (e + gap), from the place 2 ^ e.
Term raised(const Term& place, long gap) {
  if (gap == 0) return place;
  return logic::conditional(logic::less(integer(-gap), place[1]), integer(2) * raised(place, gap - 1),
                            integer(1));
}

// n % size, where the size is a power of two: a + b is (a xor b) plus twice the digits that they share.
Term low_digits(const Term& n, const Term& size) {
  const Term mask = size - integer(1);
  return logic::floor_divide(n + mask - logic::bitwise_xor({n, mask}), integer(2));
}

bool is_shift_down(const Term& term) { return term.is(Op::floor_divide) && is_place(term[1]); }

Term shifted_up(const Term& term, const Term& place);

Term part_shifted_up(const Term& part, const Term& place) {
  const auto up = [&](const Term& operand) { return shifted_up(operand, place); };
  if (part.is(Op::bitwise_xor)) return logic::bitwise_xor(mapped(part.arguments(), up));
  if (part.is(Op::conditional)) return logic::conditional(part[0], up(part[1]), up(part[2]));
  if (part.is(Op::floor_divide) && part[1] == place) return part[0] - low_digits(part[0], place);
  const bool divides = part.is(Op::floor_divide) || part.is(Op::modulo);
  if (!divides || binary_logarithm(part[1]) < 0) return part * place;
  const Term whole = up(part[0]);
  const Term rest = low_digits(whole, part[1] * place);
  return part.is(Op::modulo) ? rest : logic::floor_divide(whole - rest, part[1]);
}

// term * place
Term shifted_up(const Term& term, const Term& place) {
  const logic::Linear sum = logic::Linear::of(term);
  Terms parts = {integer(sum.constant.get_num()) * place};
  for (const auto& [part, weight] : sum.coefficients)
    parts.push_back(integer(weight.get_num()) * part_shifted_up(part, place));
  return logic::add(parts);
}

// Flipping a digit makes a number smaller just if the digit is 1.
Term parity_by_digits(const Term& remainder) {
  logic::Linear sum = logic::Linear::of(remainder[0]);
  for (const auto& [part, weight] : logic::Linear(sum).coefficients) {
    if (!is_shift_down(part)) continue;
    sum.add(part, -weight);
    sum.add(logic::to_int(logic::less(logic::bitwise_xor(part.arguments()), part[0])), weight);
  }
  const Term digit = sum.term(Sort::integer);
  const bool is_digit = is_shift_down(remainder[0]);
  return is_digit ? digit : logic::modulo(digit, integer(2));
}

Term division_by_digits(const Term& term) {
  const Term& divisor = term[1];
  if (term.is(Op::modulo) && divisor.is_number(2)) return parity_by_digits(term);
  const bool is_scaled = divisor.is(Op::multiply) && divisor.arguments().size() == 2;
  const Term factor = is_scaled ? divisor[0] : integer(1);
  const Term& place = is_scaled ? divisor[1] : divisor;
  if (!is_place(place) || binary_logarithm(factor) < 0) return term;
  return term.is(Op::modulo) ? low_digits(term[0], divisor)
                             : logic::floor_divide(logic::floor_divide(term[0], place), factor);
}

// A comparison of quotients is multiplied by their divisor, which is positive.
Term shift_step(const Term& term) {
  if (!term.has(Op::power)) return term;
  if (term.is(Op::modulo) || term.is(Op::floor_divide)) return division_by_digits(term);
  if (term.is(Op::multiply) && term.sort() == Sort::integer) {
    Terms factors = term.arguments();
    const auto found = std::ranges::find_if(factors, is_place);
    if (found == factors.end()) return term;
    const Term place = std::exchange(*found, integer(1));
    return shifted_up(logic::multiply(factors), place);
  }
  if (!logic::is_comparison(term) || term[0].sort() != Sort::integer) return term;
  for (const Term& place : places_in(term)) {
    const auto is_quotient = [&](const Term& part) { return is_shift_down(part) && part[1] == place; };
    if (logic::any_subterm({term}, is_quotient))
      return logic::rebuild(term, {shifted_up(term[0], place), term[1] * place});
  }
  return term;
}

Term power_of_two_step(const Term& term) {
  const long digits = term.is(Op::power) ? binary_logarithm(term[0]) : 0;
  return digits > 1 ? logic::power(integer(2), integer(digits) * term[1]) : term;
}

Term with_plain_comparisons(const Term& formula, bool aligned) {
  return logic::rewrite(formula, [&](const Term& term) {
    if (!logic::is_comparison(term) || !term.has(Op::power)) return term;
    return lifted(aligned ? with_aligned_places(term) : term, most_shift_cases).value_or(term);
  });
}

// As m runs through the ints, so does m // place; and then m * place has no product.
Term with_scaled_variables(Term formula, const Terms& variables) {
  for (const Term& variable : variables) {
    if (variable.sort() != Sort::integer) continue;
    for (const Term& place : places_in(formula)) {
      const auto scales = [&](const Term& term) {
        const auto reads = [&](const Term& factor) {
          return factor.sort() == Sort::integer && logic::Linear::of(factor).coefficients.contains(variable);
        };
        return term.is(Op::multiply) && is_in(place, term.arguments()) &&
               std::ranges::any_of(term.arguments(), reads);
      };
      if (logic::contains(place, variable) || !logic::any_subterm({formula}, scales)) continue;
      formula = logic::substitute(formula, {{variable, logic::floor_divide(variable, place)}});
      break;
    }
  }
  return formula;
}

Term scaled_quantifier(const Term& term) {
  if ((!term.is(Op::forall) && !term.is(Op::exists)) || !term.has(Op::power)) return term;
  const logic::Placeholders bound(logic::bound_sorts(term));
  logic::Opened inside = logic::open(term, bound.variables());
  inside.body = with_scaled_variables(inside.body, bound.variables());
  return logic::close(inside);
}

}  // namespace

bool is_place(const Term& term) {
  return term.is(Op::power) && term.sort() == Sort::integer && term[0].is_number(2);
}

Terms places_in(const Term& term) {
  Terms found;
  logic::visit({term}, [&](const Term& part) {
    if (is_place(part) && !part.has(Op::bound)) found.push_back(part);
    return part.has(Op::power);
  });
  return found;
}

long binary_logarithm(const Term& term) {
  if (!term.is_constant() || term.sort() != Sort::integer) return -1;
  const mpz_srcptr number = term.value().get_num_mpz_t();
  return mpz_popcount(number) == 1 ? static_cast<long>(mpz_scan1(number, 0)) : -1;
}

Term with_aligned_places(const Term& term) {
  const Terms places = places_in(term);
  logic::Substitution written;
  for (const Term& place : places) {
    long widest = 0;
    for (const Term& lower : places) {
      const Term gap = place[1] - lower[1];
      if (!gap.is_constant() || gap.value() <= widest || gap.value() > widest_alignment) continue;
      widest = gap.value().get_num().get_si();
      written[place] = raised(lower, widest);
    }
  }
  return logic::substitute(term, written);
}

Term without_shifts(const Term& formula) {
  Term result = logic::rewrite(logic::rewrite(formula, power_of_two_step), scaled_quantifier);
  result = with_scaled_variables(result, logic::free_variables({result}));
  return logic::rewrite(with_plain_comparisons(with_plain_comparisons(result, false), true), shift_step);
}

}  // namespace pagoda::tactics
